import { readFileSync, statSync } from 'node:fs';
import { parse } from 'yaml';
import { messageOf } from '../../../errors.js';
import { LIMITS } from '../../../limits.js';
import type { Resources } from '../resources.js';
import { evaluate } from './expression.js';
import { Scope } from './scope.js';
import { bounded, fail, literalOf, textOf, toNumber, type Value } from './values.js';

/** `$${` escapes; `${expression}`; `$(command)`; and other text. */
const PIECE = /\$\$+[{(]|\$\{[^}]*\}?|\$\([^)]*\)?|[^$]+|\$+/g;

/** The units that a YAML value may be tagged with, as in `!degrees 90`. */
const UNITS = { radians: 1, degrees: Math.PI / 180, meters: 1, millimeters: 0.001, foot: 0.3048, inches: 0.0254 };
const UNIT_TAGS = Object.entries(UNITS).map(([unit, size]) => ({
  tag: `!${unit}`,
  resolve: (text: string) => size * toNumber(evaluate(text, new Scope())),
}));

/** YAML 1.1's truth values as xacro's parser has them. The library's own 1.1 would also take the key `y` for one. */
const TRUTH_TAG = {
  tag: 'tag:yaml.org,2002:bool',
  default: true,
  test: /^([Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF)$/,
  resolve: (text: string) => /^(yes|on)$/i.test(text),
};

/** Works out the `${…}` and `$(…)` in a xacro's text. */
export class Substitution {
  readonly arguments = new Map<string, string>();
  /** The functions that every expression sees. */
  readonly library = new Scope();
  /** The folder of the file that is being read. */
  folder: string;
  private characters = 0;
  private readonly loaded = new Map<string, Value>();

  constructor(private readonly resources: Resources) {
    this.folder = resources.folder;
    const xacro = new Map<Value, Value>([
      ['load_yaml', (name) => this.loadYaml(textOf(name))],
      ['arg', (name) => this.run('arg', [textOf(name)])],
      ['dotify', (value) => value],
      ['fatal', (...words) => fail(words.map(textOf).join(' '))],
      ...['message', 'warning', 'error'].map((name) => [name, () => ''] as const),
    ]);
    this.library.set('xacro', xacro);
    for (const name of ['load_yaml', 'arg']) this.library.set(name, xacro.get(name) ?? null);
  }

  /** Text that is one expression and nothing else keeps that expression's type. */
  value(text: string, scope: Scope): Value {
    this.spend(text);
    if (!text.includes('$')) return text;
    const pieces = (text.match(PIECE) ?? []).map((piece) => this.piece(piece, scope));
    if (pieces.length === 1) return pieces[0];
    return pieces.reduce<string>((whole, piece) => bounded(whole + textOf(piece)), '');
  }

  text(text: string, scope: Scope): string {
    const result = textOf(this.value(text, scope));
    if (result !== text) this.spend(result);
    return result;
  }

  /** Counts the text and items that are read, made or worked on, which bounds the expansion's time and size. */
  readonly spend = (value: Value): void => {
    this.characters += typeof value === 'string' ? value.length : value instanceof Map ? value.size : 1;
    if (Array.isArray(value)) value.forEach(this.spend);
    if (this.characters > LIMITS.xmlBytes)
      fail(`the text that it works through grows past the limit of ${LIMITS.xmlBytes >> 20} MiB`);
  };

  private piece(piece: string, scope: Scope): Value {
    if (/^\$\$+[{(]/.test(piece)) return piece.slice(1);
    if (!/^\$[{(]/.test(piece)) return piece;
    if (!piece.endsWith(piece[1] === '{' ? '}' : ')')) fail(`"${piece.slice(0, 80)}" is not closed`);
    const inside = this.text(piece.slice(2, -1), scope);
    if (piece[1] === '(') {
      const [command, ...words] = inside.trim().split(/\s+/);
      return this.run(command, words);
    }
    try {
      // Python keeps the ".0" of a whole float, which matters in a name such as "hand_v${version}".
      const written = scope.written(inside);
      return typeof written === 'string' && /^\d+\.0$/.test(written) ? written : evaluate(inside, scope, this.spend);
    } catch (error) {
      return fail(`${messageOf(error).slice(0, 600)}, in ${piece.slice(0, 80)}`);
    }
  }

  /** The environment is not read, so that a character cannot show its secrets. */
  private run(command: string, words: string[]): string {
    if (command === 'find') return `package://${words[0]}`;
    if (command === 'dirname') return this.folder;
    if (command === 'optenv') return words.slice(1).join(' ');
    if (command === 'arg') return this.arguments.get(words[0]) ?? fail(`argument "${words[0]}" has no default`);
    if (command !== 'eval') return fail(`$(${command}) is not supported`);
    const get = (name: string): Value | undefined => {
      const given = this.arguments.get(name);
      return given === undefined ? undefined : literalOf(given);
    };
    return textOf(evaluate(words.join(' '), { get }, this.spend));
  }

  private loadYaml(name: string): Value {
    const found = this.resources.find(name, this.folder);
    if ('problem' in found) return fail(`"${name}" ${found.problem}`);
    if (!this.loaded.has(found.path)) {
      if (statSync(found.path).size > LIMITS.settingsBytes)
        fail(`"${name}" is larger than the limit of ${LIMITS.settingsBytes >> 20} MiB`);
      const options = { customTags: [...UNIT_TAGS, TRUTH_TAG], mapAsMap: true, merge: true, uniqueKeys: false };
      this.loaded.set(found.path, parse(readFileSync(found.path, 'utf8'), { ...options, logLevel: 'error' }) as Value);
    }
    return this.loaded.get(found.path) ?? null;
  }
}
