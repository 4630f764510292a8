// Our own expander, because xacro-parser silently misreads common robots: to it the text "False" is true, for one.
import { dirname } from 'node:path';
import type { Document, Element, Node } from '@xmldom/xmldom';
import { InputError, messageOf, suggestName } from '../../../errors.js';
import { LIMITS } from '../../../limits.js';
import { fileSource } from '../../bytes.js';
import { readText } from '../../text.js';
import { childElements, faultAt, parseXml, renamed, requiredAttribute } from '../../xml.js';
import type { Resources } from '../resources.js';
import { Scope } from './scope.js';
import { Substitution } from './substitution.js';
import { bounded, fail, isTrue, literalOf } from './values.js';

const PREFIX = 'xacro:';
/** `name`, `*block`, `name:=default`, `name:=^` (the caller's property) or `name:=^|default`. */
const PARAMETER = /([^\s:=]+)(?:\s*:?=(\^\|?)?((?:\$\{[^}]*\}|\$\([^)]*\)|'[^']*'|"[^"]*"|\S)*))?/g;
const KINEMATIC_TAGS = new Set(['origin', 'axis', 'limit', 'mesh']);

export function usesXacro(document: Document): boolean {
  const declared = document.documentElement?.hasAttribute('xmlns:xacro');
  return [...document.getElementsByTagName('*')].some(
    ({ tagName, attributes }) =>
      tagName.startsWith(PREFIX) ||
      (declared && KINEMATIC_TAGS.has(tagName) && [...attributes].some(({ value }) => /\$(\{|\(find )/.test(value))),
  );
}

/** Expands a <robot> as ROS's xacro does with no arguments. `$(find name)` becomes `package://name`. */
export function expandXacro(robot: Element, resources: Resources): Promise<Element> {
  return new Expander(resources).expandTop(robot);
}

class Expander {
  private readonly substitution: Substitution;
  private readonly top: Scope;
  private steps = 0;
  private includes = 0;
  private includedBytes = 0;
  private depth = 0;

  constructor(private readonly resources: Resources) {
    this.substitution = new Substitution(resources);
    this.top = new Scope(this.substitution.library);
  }

  async expandTop(robot: Element): Promise<Element> {
    const result = renamed(robot, robot.tagName);
    await this.children(robot, result, this.top);
    // Last, because the robot's name is often an argument that is declared inside it.
    await this.placing(robot, () => this.copyAttributes(robot, result, this.top));
    return result;
  }

  /** Gives any fault in `work` the element's file and line. */
  private async placing(element: Element, work: () => Promise<void> | void): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (error instanceof InputError) throw error;
      const remedy =
        'Correct it. If it needs arguments or more of Python, run "xacro FILE NAME:=VALUE > robot.urdf" and name that file.';
      throw faultAt(element, `the xacro cannot be expanded: ${messageOf(error).slice(0, 700)}`, remedy);
    }
  }

  /** Appends what the children of `source` expand to. */
  private async children(source: Element, into: Element, scope: Scope): Promise<void> {
    for (let node: Node | null = source.firstChild; node; node = node.nextSibling) {
      if (node.nodeType === node.ELEMENT_NODE) {
        await this.element(node as Element, into, scope);
      } else if (node.nodeType === node.TEXT_NODE || node.nodeType === node.CDATA_SECTION_NODE) {
        const copy = node.cloneNode(false);
        await this.placing(source, () => void (copy.textContent = this.substitution.text(copy.nodeValue ?? '', scope)));
        into.appendChild(copy);
      }
    }
  }

  private element(source: Element, into: Element, scope: Scope): Promise<void> {
    return this.placing(source, async () => {
      if (++this.steps > LIMITS.xacroSteps) fail(`it takes more steps than the limit of ${LIMITS.xacroSteps}`);
      if (++this.depth > LIMITS.nestingDepth)
        fail(`it nests deeper than the limit of ${LIMITS.nestingDepth}, as when a macro or file uses itself`);
      if (source.tagName.startsWith(PREFIX)) await this.directive(source, into, scope);
      else await this.copy(source, source.tagName, into, scope);
      this.depth--;
    });
  }

  private async copy(source: Element, tag: string, into: Element, scope: Scope): Promise<void> {
    const result = renamed(source, tag);
    this.copyAttributes(source, result, scope);
    await this.children(source, result, scope);
    into.appendChild(result);
  }

  private copyAttributes(source: Element, result: Element, scope: Scope): void {
    for (const { name, value } of source.attributes)
      if (!name.startsWith(PREFIX) && name !== 'xmlns:xacro')
        result.setAttribute(name, this.substitution.text(value, scope));
  }

  private directive(source: Element, into: Element, scope: Scope): Promise<void> | void {
    const { substitution } = this;
    const required = (name: string): string => substitution.text(requiredAttribute(source, name), scope);
    const word = source.tagName.slice(PREFIX.length);
    switch (word) {
      case 'property':
        return this.property(source, required('name'), scope);
      case 'macro':
        return void scope.macros.set(requiredAttribute(source, 'name').replace(PREFIX, ''), source);
      case 'arg': {
        const [name, fallback] = [required('name'), source.getAttribute('default')];
        if (fallback === null || substitution.arguments.has(name)) return;
        return void substitution.arguments.set(name, substitution.text(fallback, scope));
      }
      case 'if':
      case 'unless':
        return this.holds(requiredAttribute(source, 'value'), scope) === (word === 'if')
          ? this.children(source, into, scope)
          : undefined;
      case 'insert_block': {
        const name = required('name');
        const block = [...scope.outwards()].find(({ blocks }) => blocks.has(name))?.blocks.get(name);
        if (!block) return fail(`block "${name}" is not defined`);
        return block.whole ? this.element(block.element, into, scope) : this.children(block.element, into, scope);
      }
      case 'include':
        return this.includeAll(source, required('filename'), into, scope);
      case 'element':
        return this.copy(source, required('xacro:name'), into, scope);
      case 'attribute':
        return into.setAttribute(required('name'), substitution.text(source.getAttribute('value') ?? '', scope));
      default:
        return this.call(source, word === 'call' ? required('macro') : word, into, scope);
    }
  }

  private holds(condition: string, scope: Scope): boolean {
    const value = literalOf(this.substitution.value(condition, scope));
    if (typeof value !== 'string') return isTrue(value);
    return fail(
      `the condition "${condition.slice(0, 80)}" is "${value.slice(0, 80)}", which is neither true nor false`,
    );
  }

  private property(source: Element, name: string, scope: Scope): void {
    if (this.holds(source.getAttribute('remove') ?? 'false', scope)) return scope.remove(name);
    if (source.hasAttribute('default') && scope.has(name)) return;
    const text = source.getAttribute('value') ?? source.getAttribute('default');
    const reach = source.getAttribute('scope');
    const target = reach === 'global' ? this.top : (reach === 'parent' && scope.caller) || scope;
    if (text === null) return void target.blocks.set(name, { element: source, whole: false });
    if (!reach && this.holds(source.getAttribute('lazy_eval') ?? 'true', scope))
      scope.defer(name, () => this.substitution.value(text, scope));
    else target.set(name, this.substitution.value(text, scope));
  }

  private async includeAll(source: Element, pattern: string, into: Element, scope: Scope): Promise<void> {
    const names = this.resources.expand(pattern, this.substitution.folder);
    if (names.length === 0) this.countInclude();
    for (const name of names) await this.include(source, name, into, scope);
  }

  private countInclude(): void {
    if (++this.includes > LIMITS.xacroIncludes) fail(`it has more includes than the limit of ${LIMITS.xacroIncludes}`);
  }

  private async include(source: Element, name: string, into: Element, scope: Scope): Promise<void> {
    this.countInclude();
    const { folder } = this.substitution;
    const found = this.resources.find(name, folder);
    if ('problem' in found) {
      if (this.holds(source.getAttribute('optional') ?? 'false', scope)) return;
      return fail(`the include "${name}" ${found.problem}`);
    }
    const file = await fileSource(found.path);
    if ((this.includedBytes += file.size) > LIMITS.xmlBytes)
      fail(`its includes come to more than the limit of ${LIMITS.xmlBytes >> 20} MiB`);
    const included = parseXml(await readText(file), found.path);
    const namespace = this.substitution.text(source.getAttribute('ns') ?? '', scope);
    const inner = namespace ? new Scope(scope) : scope;
    if (namespace) scope.set(namespace, inner);
    this.substitution.folder = dirname(found.path);
    if (included.documentElement) await this.children(included.documentElement, into, inner);
    this.substitution.folder = folder;
  }

  private async call(source: Element, name: string, into: Element, scope: Scope): Promise<void> {
    const found = scope.findMacro(name);
    if (!found) {
      const known = [...scope.outwards()].flatMap(({ macros }) => [...macros.keys()]);
      const remedy = known.length > 0 ? suggestName(name, known) : 'Include the file that defines it.';
      throw faultAt(source, `macro "${name}" is not defined`, remedy);
    }
    const given = renamed(source, 'blocks');
    await this.children(source, given, scope);
    const blocks = childElements(given);
    const inner = new Scope(found.home, scope);
    const parameters = bounded(found.macro.getAttribute('params') ?? '');
    this.substitution.spend(parameters);
    for (const [, parameter, inherit, fallback] of parameters.matchAll(PARAMETER)) {
      const text = source.getAttribute(parameter);
      if (parameter.startsWith('*')) {
        const element = blocks.shift() ?? fail(`macro "${name}" needs the block "${parameter}"`);
        inner.blocks.set(parameter.replace(/^\*+/, ''), { element, whole: !parameter.startsWith('**') });
      } else if (text === null && inherit && scope.has(parameter)) {
        inner.set(parameter, scope.written(parameter) ?? null);
      } else {
        const written =
          text ?? (inherit === '^' ? undefined : (fallback as string | undefined)?.replace(/^"(.*)"$/s, '$1'));
        if (written === undefined) fail(`macro "${name}" needs the parameter "${parameter}"`);
        inner.set(parameter, this.substitution.value(written, scope));
      }
    }
    await this.children(found.macro, into, inner);
  }
}
