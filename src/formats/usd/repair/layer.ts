import { posix } from 'node:path';
import { LIMITS } from '../../../limits.js';
import type { Scanner, Span } from './scanner.js';

export interface Property {
  readonly name: string;
  /** Such as "matrix4d[]" or "rel". */
  readonly type: string;
  readonly start: number;
  /** Its default value or its time samples. `None` is left out. */
  readonly values: readonly Span[];
}

/** One `def`, `over` or `class`, or one variant of it: several can share a path. */
export interface PrimSpec {
  readonly path: string;
  readonly type: string;
  readonly properties: Property[];
  /** The prims of this file that it references, inherits or specializes. */
  readonly arcs: string[];
}

export interface Layer {
  readonly specs: readonly PrimSpec[];
  /** Whether it has sublayers, or references or payloads in other files. */
  readonly usesOtherFiles: boolean;
}

const SPECIFIERS = new Set(['def', 'over', 'class']);
const QUALIFIERS = new Set(['custom', 'uniform', 'varying', 'config', 'add', 'append', 'prepend', 'delete', 'reorder']);
const ARCS = new Set(['references', 'payload', 'inherits', 'specializes', 'subLayers']);

/** The absolute paths in a value such as `<../Skel>` or `[</A>, </B>]`. */
export function targetsOf(scanner: Scanner, value: Span, anchor: string): string[] {
  const paths = [...scanner.slice(value).matchAll(/(@\s*)?<([^<>]+)>/g)].filter(([, inOtherFile]) => !inOtherFile);
  return paths.map(([, , path]) => posix.resolve(anchor, path));
}

/** Finds the prims and where their properties' values lie, without reading the values. */
export function readLayer(scanner: Scanner): Layer {
  const specs: PrimSpec[] = [];
  let usesOtherFiles = false;

  const readName = (): string => {
    if (!/["']/.test(scanner.peek())) throw scanner.unexpected('a quoted name');
    return scanner.slice(scanner.inside(scanner.value()));
  };

  const readMetadata = (path: string): string[] => {
    const arcs: string[] = [];
    if (!scanner.accept('(')) return arcs;
    let key = '';
    while (!scanner.accept(')')) {
      if (scanner.accept(';') || scanner.accept('=')) continue;
      const value = scanner.value();
      if (ARCS.has(key)) {
        arcs.push(...targetsOf(scanner, value, path));
        usesOtherFiles ||= scanner.slice(value).includes('@');
      }
      key = scanner.slice(value);
    }
    return arcs;
  };

  const readSamples = (): Span[] => {
    const samples: Span[] = [];
    scanner.expect('{');
    while (!scanner.accept('}')) {
      // A colon can be part of a word, so "1:None" comes as one.
      const time = scanner.word();
      if (!time.includes(':')) scanner.expect(':');
      if (!/:./.test(time)) samples.push(scanner.value());
      scanner.accept(',');
    }
    return samples;
  };

  const readProperty = (first: string): Property => {
    const start = scanner.at;
    let type = first;
    while (QUALIFIERS.has(type)) type = scanner.word();
    if (scanner.peek() === '[') type += scanner.slice(scanner.value()).replace(/\s/g, '');
    // `reorder nameChildren = […]` has no type.
    const [name, field] = (scanner.peek() === '=' ? '' : scanner.word()).split('.');
    let values: Span[] = [];
    if (scanner.accept('=')) values = field === 'timeSamples' ? readSamples() : [scanner.value()];
    if (scanner.peek() === '(') scanner.value();
    const holdsValues = first !== 'delete' && first !== 'reorder' && field !== 'connect';
    return { name, type, start, values: values.filter((value) => holdsValues && scanner.slice(value) !== 'None') };
  };

  const readPrim = (path: string, type: string, depth: number): void => {
    if (depth > LIMITS.nestingDepth) throw scanner.tooDeep();
    const spec = { path, type, arcs: readMetadata(path), properties: [] };
    specs.push(spec);
    scanner.expect('{');
    while (!scanner.accept('}')) readStatement(spec, depth);
  };

  const readStatement = (spec: PrimSpec, depth: number): void => {
    if (scanner.accept(';')) return;
    if (scanner.peek() === '') throw scanner.unexpected('"}"');
    const word = scanner.word();
    if (SPECIFIERS.has(word)) {
      const type = /["']/.test(scanner.peek()) ? '' : scanner.word();
      readPrim(posix.join(spec.path, readName()), type, depth + 1);
    } else if (word === 'variantSet') {
      readName();
      scanner.expect('=');
      scanner.expect('{');
      while (!scanner.accept('}')) {
        readName();
        readPrim(spec.path, '', depth + 1);
      }
    } else if (depth > 0 || word === 'reorder') {
      spec.properties.push(readProperty(word));
    } else {
      throw scanner.fault('there is something other than "def", "over" or "class" outside any prim');
    }
  };

  const top = { path: '/', type: '', arcs: readMetadata('/'), properties: [] };
  while (scanner.peek() !== '') readStatement(top, 0);
  return { specs, usesOtherFiles };
}
