import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type { Document, Element } from '@xmldom/xmldom';
import { InputError, messageOf } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import { fileSource } from '../bytes.js';
import { readText } from '../text.js';
import type { Resources } from './resources.js';
import { childElements, faultAt, parseXml } from './xml.js';

/** xacro-parser's own types need the browser's DOM. */
interface XacroParser {
  workingPath: string;
  rospackCommands: Record<string, (...words: string[]) => string | undefined>;
  expressionParser: { functions: Record<string, unknown>; consts: Record<string, unknown> };
  getFileContents(path: string): Promise<unknown>;
  parse(content: unknown): Promise<Document>;
}

// Its `main` is a UMD bundle whose named exports `import` cannot see.
const library = createRequire(import.meta.url)('xacro-parser') as { XacroParser: new () => XacroParser };

const { sqrt, abs, min, max, floor, ceil, round, exp, trunc } = Math;
const PYTHON_FUNCTIONS = { sqrt, abs, fabs: abs, min, max, floor, ceil, round, exp, int: trunc, float: Number };

let running: Promise<unknown> = Promise.resolve();

/** xacro-parser asks the global DOMParser for its documents. We lend it one that hands back what we have parsed. */
function withDomParser<Result>(work: () => Promise<Result>): Promise<Result> {
  const result = running.then(async () => {
    const earlier: unknown = Reflect.get(globalThis, 'DOMParser');
    Reflect.set(
      globalThis,
      'DOMParser',
      class {
        parseFromString = (document: Document): Document => document;
      },
    );
    try {
      return await work();
    } finally {
      if (earlier === undefined) Reflect.deleteProperty(globalThis, 'DOMParser');
      else Reflect.set(globalThis, 'DOMParser', earlier);
    }
  });
  running = result.catch(() => undefined);
  return result;
}

export function usesXacro(document: Document): boolean {
  return [...document.getElementsByTagName('*')].some((element) => element.tagName.startsWith('xacro:'));
}

/** Expands properties, macros, conditions and includes. `$(find name)` becomes `package://name`. */
export async function expandXacro(document: Document, file: string, resources: Resources): Promise<Document> {
  const marked: Element[] = [];
  let current: Element | undefined;
  let steps = 0;
  let includes = 0;
  let fault: unknown;

  // A marker before each element reports back as it is reached: that bounds the expansion, and places its errors.
  const prepare = (parent: Element, owner: Document): void => {
    for (const element of childElements(parent)) {
      const marker = owner.createElement('xacro:if');
      marker.setAttribute('value', `$(standin_step ${marked.push(element) - 1})`);
      parent.insertBefore(marker, element);
      // A property is evaluated anew at each use, so a few that use each other twice would take for ever.
      const value = element.tagName === 'xacro:property' ? element.getAttribute('value') : null;
      if (value?.includes('${')) element.setAttribute('value', `${value}$(standin_step)`);
      if (element.tagName === 'xacro:macro') passThroughParameters(element, owner);
      prepare(element, owner);
    }
  };
  const prepared = (parsed: Document): Document => {
    if (parsed.documentElement) prepare(parsed.documentElement, parsed);
    return parsed;
  };
  const refuse = (cause: string, remedy: string): never => {
    throw (fault ??= current ? faultAt(current, cause, remedy) : new InputError({ file, cause, remedy }));
  };

  const parser = new library.XacroParser();
  parser.workingPath = resources.folder;
  Object.assign(parser.expressionParser.functions, PYTHON_FUNCTIONS);
  Object.assign(parser.expressionParser.consts, { inf: Infinity });
  parser.rospackCommands = {
    find: (name) => `package://${name}`,
    dirname: () => resources.folder,
    optenv: (_name, ...fallback) => fallback.join(' '),
    standin_step(index?: string) {
      if (index !== undefined) current = marked[Number(index)];
      if (++steps <= LIMITS.xacroSteps) return index === undefined ? '' : '0';
      return refuse(
        `the xacro expands past the limit of ${LIMITS.xacroSteps} steps`,
        'Look for a macro that calls itself.',
      );
    },
  };
  parser.getFileContents = async (name) => {
    if (++includes > LIMITS.xacroIncludes) {
      refuse(
        `the xacro has more includes than the limit of ${LIMITS.xacroIncludes}`,
        'Look for a file that includes itself.',
      );
    }
    const found = resources.find(name, dirname(name));
    if ('problem' in found)
      return refuse(`the include "${name}" ${found.problem}`, 'Put its package on ROS_PACKAGE_PATH.');
    try {
      return prepared(parseXml(await readText(await fileSource(found.path), LIMITS.xmlBytes), found.path));
    } catch (error) {
      throw (fault ??= error);
    }
  };

  try {
    return await withDomParser(() => parser.parse(prepared(document)));
  } catch (error) {
    if (fault instanceof InputError) throw fault;
    const cause = `the xacro cannot be expanded: ${messageOf(error).replaceAll('XacroParser: ', '').replace(/\s+/g, ' ').slice(0, 300)}`;
    return refuse(cause, "Correct it, or expand the file with ROS's own xacro and name the URDF that it writes.");
  }
}

/** Rewrites `name:=^` and `name:=^|default`, which xacro-parser lacks. Its macros see the caller's properties anyway. */
function passThroughParameters(macro: Element, owner: Document): void {
  const parameters = (macro.getAttribute('params') ?? '').replace(
    /(\w+):?=\^(?:\|('[^']*'|\S*))?/g,
    (_whole, name: string, fallback?: string) => {
      if (fallback === undefined || isProperty(name, owner)) return '';
      return `${name}:=${fallback}`;
    },
  );
  macro.setAttribute('params', parameters.trim());
}

function isProperty(name: string, document: Document): boolean {
  return [...document.getElementsByTagName('xacro:property')].some(
    (property) => property.getAttribute('name') === name,
  );
}
