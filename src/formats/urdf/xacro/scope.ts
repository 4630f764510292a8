import type { Element } from '@xmldom/xmldom';
import { fail, literalOf, type Namespace, type Value } from './values.js';

/** What is defined at the top of a xacro, in one call of a macro, or in an include with a namespace. */
export class Scope implements Namespace {
  readonly macros = new Map<string, Element>();
  /** `whole` says whether the element itself is inserted, or only what it holds. */
  readonly blocks = new Map<string, { readonly element: Element; readonly whole: boolean }>();
  private readonly properties = new Map<string, () => Value>();

  /** `caller` is where `scope="parent"` leads. It differs from `parent` in a macro from a namespace. */
  constructor(
    private readonly parent?: Scope,
    readonly caller = parent,
  ) {}

  /** This scope and those around it, innermost first. */
  *outwards(): Generator<Scope> {
    yield this;
    for (let scope = this.parent; scope; scope = scope.parent) yield scope;
  }

  has(name: string): boolean {
    return this.properties.has(name) || (this.parent?.has(name) ?? false);
  }

  get(name: string): Value | undefined {
    const value = this.written(name);
    return value === undefined ? undefined : literalOf(value);
  }

  /** A property before its text is taken for a number or a truth value. */
  written(name: string): Value | undefined {
    const own = this.properties.get(name);
    return own ? own() : this.parent?.written(name);
  }

  set(name: string, value: Value): void {
    this.properties.set(name, () => value);
  }

  /** A property is worked out at its first use, so it may name others that are defined further down. */
  defer(name: string, work: () => Value): void {
    this.properties.set(name, () => {
      this.properties.set(name, () => fail(`property "${name}" is defined by itself`));
      const value = work();
      this.set(name, value);
      return value;
    });
  }

  remove(name: string): void {
    if (!this.properties.delete(name)) this.parent?.remove(name);
  }

  /** A macro, with the scope that its body sees. `arm.link` is one from the include whose namespace is `arm`. */
  findMacro(name: string): { macro: Element; home: Scope } | undefined {
    const [first, ...rest] = name.split('.');
    if (rest.length > 0) {
      const inner = this.get(first);
      return inner instanceof Scope ? inner.findMacro(rest.join('.')) : undefined;
    }
    const macro = this.macros.get(name) ?? this.parent?.findMacro(name)?.macro;
    return macro && { macro, home: this };
  }
}
