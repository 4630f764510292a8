import type { Property } from './layer.js';
import type { Scanner, Span } from './scanner.js';

/** Changes to arrays in USD text. Each is made once, however often it is asked for. */
export class Edits {
  private readonly changes: (Span & { readonly text: string })[] = [];
  private readonly done = { prepend: new Set<Span>(), prefix: new Set<Span>(), increment: new Set<Span>() };

  constructor(private readonly scanner: Scanner) {}

  /** The strings of a property's first array. */
  strings(property: Property): string[] {
    const { scanner } = this;
    return [...scanner.elements(this.arrays(property)[0])].map((element) => scanner.slice(scanner.inside(element)));
  }

  count(property: Property): number {
    return [...this.scanner.elements(this.arrays(property)[0])].length;
  }

  /** Puts an element first, on a line of its own if the next has one. Empty arrays stay empty. */
  prepend(property: Property, element: string): void {
    for (const array of this.unedited('prepend', property)) {
      const [first] = this.scanner.elements(array);
      if (!first) continue;
      const gap = /\r?\n[ \t]*$/.exec(this.scanner.text.slice(array.start, first.start))?.[0] ?? ' ';
      this.changes.push({ start: first.start, end: first.start, text: `${element},${gap}` });
    }
  }

  /** Puts each path that is not empty beneath `parent`. */
  prefix(property: Property, parent: string): void {
    for (const array of this.unedited('prefix', property)) {
      for (const element of this.scanner.elements(array)) {
        if (!/["']/.test(this.scanner.text[element.start]))
          throw this.scanner.fault(`"${property.name}" holds something other than a quoted path`, element.start);
        const { start, end } = this.scanner.inside(element);
        const text = this.scanner.text[start] === '/' ? parent : `${parent}/`;
        if (end > start) this.changes.push({ start, end: start, text });
      }
    }
  }

  /** Adds one to each index. A negative one names no joint, and must not come to name the root. */
  increment(property: Property): void {
    for (const array of this.unedited('increment', property)) {
      let [text, end] = ['', array.start];
      for (const element of this.scanner.elements(array)) {
        const index = this.scanner.slice(element);
        if (!/^-?\d+$/.test(index))
          throw this.scanner.fault(`"${property.name}" holds something other than a whole number`, element.start);
        text += this.scanner.text.slice(end, element.start) + (Number(index) < 0 ? index : Number(index) + 1);
        end = element.end;
      }
      this.changes.push({ start: array.start, end, text });
    }
  }

  /** The edited file, in pieces. */
  *result(): Generator<Uint8Array> {
    let at = 0;
    for (const { start, end, text } of this.changes.toSorted((a, b) => a.start - b.start)) {
      yield Buffer.from(this.scanner.text.slice(at, start) + text, 'latin1');
      at = end;
    }
    yield Buffer.from(this.scanner.text.slice(at), 'latin1');
  }

  private arrays({ name, values }: Property): readonly Span[] {
    const other = values.find((value) => this.scanner.text[value.start] !== '[');
    if (other) throw this.scanner.fault(`"${name}" is not an array`, other.start);
    return values;
  }

  private unedited(kind: keyof Edits['done'], property: Property): Span[] {
    const arrays = this.arrays(property).filter((array) => !this.done[kind].has(array));
    for (const array of arrays) this.done[kind].add(array);
    return arrays;
  }
}
