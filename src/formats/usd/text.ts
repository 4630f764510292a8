// Values and prims as USD text.
import type { ReadonlyMat4 } from 'gl-matrix';
import { decimal } from '../decimal.js';

/** Lines that are made only as they are written, and can be made again. */
export type LazyLines = () => Iterable<string>;

/** A falsy entry is left out. */
export type Entry = string | LazyLines | Prim | undefined | false;

export interface Prim {
  readonly type: string;
  /** An identifier. */
  readonly name: string;
  /** The name in the source, which viewers show where it differs. */
  readonly label?: string;
  readonly schemas?: readonly string[];
  readonly metadata?: readonly string[];
  readonly body: readonly Entry[];
}

export type Data = string | number | boolean | readonly string[] | { readonly [key: string]: Data };

const INDENT = '    ';
const DEEPEST_INDENT = INDENT.repeat(24);

function quoted(text: string): string {
  const escape = (character: string): string =>
    [...Buffer.from(character.replace('\0', ' '))].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');
  return `"${text.replace(/["\\]/g, '\\$&').replace(/\p{Cc}/gu, escape)}"`;
}

export function list(items: readonly string[]): string {
  return `[${items.join(', ')}]`;
}

export function strings(texts: readonly string[]): string {
  return list(texts.map(quoted));
}

export function tuple(values: ArrayLike<number>, start = 0, width = values.length, decimals?: number): string {
  let text = `(${decimal(values[start], decimals)}`;
  for (let at = start + 1; at < start + width; at++) text += `, ${decimal(values[at], decimals)}`;
  return `${text})`;
}

/** An array of numbers, or of tuples of `width` numbers. */
export function array(values: ArrayLike<number>, width = 1, decimals?: number): string {
  const items = new Array<string>(values.length / width);
  for (let item = 0; item < items.length; item++)
    items[item] = width === 1 ? decimal(values[item], decimals) : tuple(values, item * width, width, decimals);
  return list(items);
}

/** From x, y, z, w to USD's w, x, y, z. */
export function quaternion(values: ArrayLike<number>, start = 0): string {
  return tuple([values[start + 3], values[start], values[start + 1], values[start + 2]], 0, 4, 7);
}

/** USD multiplies row vectors, so its rows are gl-matrix's columns. */
export function matrix(values: ReadonlyMat4): string {
  return `( ${[0, 4, 8, 12].map((start) => tuple(values, start, 4, 9)).join(', ')} )`;
}

export function dictionary(head: string, data: Readonly<Record<string, Data>>): string[] {
  const entries = Object.entries(data).flatMap(([name, value]) => {
    const key = quoted(name);
    if (typeof value === 'string') return `string ${key} = ${quoted(value)}`;
    if (typeof value === 'number') return `double ${key} = ${value}`;
    if (typeof value === 'boolean') return `bool ${key} = ${Number(value)}`;
    if (Array.isArray(value)) return `string[] ${key} = ${strings(value as string[])}`;
    return dictionary(`dictionary ${key}`, value as Record<string, Data>);
  });
  return [`${head} = {`, ...entries.map((line) => INDENT + line), '}'];
}

export function withMetadata(property: string, ...metadata: string[]): LazyLines {
  return () => [`${property} (`, ...metadata.map((line) => INDENT + line), ')'];
}

/** An attribute with a value for each time code. Of equal codes the last counts. */
export function timeSamples(
  declaration: string,
  codes: readonly string[],
  valueAt: (frame: number) => string,
): LazyLines {
  return function* () {
    yield `${declaration}.timeSamples = {`;
    for (let frame = 0; frame < codes.length; frame++)
      if (codes[frame] !== codes[frame + 1]) yield `${INDENT}${codes[frame]}: ${valueAt(frame)},`;
    yield '}';
  };
}

function opening({ type, name, label = name, schemas = [], metadata = [] }: Prim): string[] {
  const lines = [
    ...(schemas.length > 0 ? [`prepend apiSchemas = ${strings(schemas)}`] : []),
    ...(label !== name && label !== '' ? [`displayName = ${quoted(label)}`] : []),
    ...metadata,
  ];
  const head = `def ${type} "${name}"`;
  return lines.length > 0 ? [`${head} (`, ...lines.map((line) => INDENT + line), ')', '{'] : [head, '{'];
}

/** A whole layer, a line at a time. */
export function* layerText(metadata: readonly string[], top: Prim): Generator<string> {
  yield `#usda 1.0\n(\n${metadata.map((line) => `${INDENT}${line}\n`).join('')})\n`;
  const waiting: [Entry, string][] = [[top, '']];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [entry, indent] = next;
    if (typeof entry === 'string') yield `${indent}${entry}\n`;
    else if (typeof entry === 'function') for (const line of entry()) yield `${indent}${line}\n`;
    else if (entry) {
      yield `\n${opening(entry)
        .map((line) => `${indent}${line}\n`)
        .join('')}`;
      waiting.push(['}', indent]);
      const deeper = indent === DEEPEST_INDENT ? indent : indent + INDENT;
      for (const child of entry.body.toReversed()) waiting.push([child, deeper]);
    }
  }
}
