// The part of Python's library that robot descriptions use.
import { sum } from '../../../math/lists.js';
import {
  areEqual,
  bounded,
  fail,
  isNumeral,
  isTrue,
  itemsOf,
  textOf,
  toNumber,
  type Callable,
  type Namespace,
  type Value,
} from './values.js';

const numeric =
  (work: (...numbers: number[]) => number): Callable =>
  (...given) =>
    work(...given.map(toNumber));
const overList =
  (work: (...numbers: number[]) => number): Callable =>
  (...given) =>
    work(...(given.length === 1 ? itemsOf(given[0]) : given).map(toNumber));

function float(value: Value): number {
  if (typeof value === 'string' && /^[-+]?inf$/.test(value)) return value === '-inf' ? -Infinity : Infinity;
  return typeof value === 'string' && isNumeral(value) ? Number(value) : toNumber(value);
}

/** Python rounds a half to the even neighbour. */
function round(value: number, digits = 0): number {
  const scaled = value * 10 ** digits;
  return (Math.abs(scaled % 1) === 0.5 ? 2 * Math.round(scaled / 2) : Math.round(scaled)) / 10 ** digits;
}

const AS_IN_JAVASCRIPT = [
  'sin',
  'cos',
  'tan',
  'asin',
  'acos',
  'atan',
  'atan2',
  'sinh',
  'cosh',
  'tanh',
  'sqrt',
  'pow',
  'exp',
  'log2',
  'log10',
  'hypot',
  'floor',
  'ceil',
  'trunc',
  'abs',
] as const;

const LIBRARY = new Map<string, Value>([
  ...AS_IN_JAVASCRIPT.map((name) => [name, numeric(Math[name])] as const),
  ...Object.entries<Value>({
    True: true,
    False: false,
    None: null,
    pi: Math.PI,
    tau: 2 * Math.PI,
    e: Math.E,
    inf: Infinity,
    fabs: numeric(Math.abs),
    fmod: numeric((a, b) => a % b),
    copysign: numeric((size, sign) => (sign < 0 ? -Math.abs(size) : Math.abs(size))),
    log: numeric((value, base = Math.E) => Math.log(value) / Math.log(base)),
    radians: numeric((angle) => (angle * Math.PI) / 180),
    degrees: numeric((angle) => (angle * 180) / Math.PI),
    round: numeric(round),
    min: overList(Math.min),
    max: overList(Math.max),
    sum: overList((...numbers) => sum(numbers)),
    float,
    int: (value) => Math.trunc(float(value)),
    bool: isTrue,
    str: textOf,
    list: itemsOf,
    dict: (keywords = new Map()) => (keywords instanceof Map ? keywords : fail('dict takes only keywords here')),
    len: (value) => itemsOf(value).length,
  }),
]);

export function builtIn(name: string): Value | undefined {
  return name === 'math' || name === 'python' ? { get: builtIn } : LIBRARY.get(name);
}

export function itemOf(owner: Value, key: Value): Value {
  const item = owner instanceof Map ? (owner as Map<Value, Value>).get(key) : itemsOf(owner).at(toNumber(key));
  return item === undefined ? fail(`there is no item "${textOf(key)}"`) : item;
}

export function contains(owner: Value, item: Value): boolean {
  return typeof owner === 'string' ? owner.includes(textOf(item)) : itemsOf(owner).some((own) => areEqual(own, item));
}

function joined(parts: Value[], glue: string): string {
  return parts.reduce<string>((text, part, index) => bounded(text + (index > 0 ? glue : '') + textOf(part)), '');
}

/** Python's `text % values`, for the conversions s, d, i, f and g. */
export function formatted(text: string, given: Value): string {
  const values = Array.isArray(given) ? [...given] : [given];
  const pieces = [...text.matchAll(/%([-+0]*)(\d{0,3})(?:\.(\d\d?))?(.?)|[^%]+/gs)].map(
    ([piece, flags, width, digits, kind]) => {
      if (piece[0] !== '%' || kind === '%') return kind ?? piece;
      if (!/[sdifg]/.test(kind)) fail(`the format "${piece}" is not supported`);
      const value = values.length > 0 ? (values.shift() as Value) : fail('a format has too few values');
      const pad = (field: string): string =>
        flags.includes('-') ? field.padEnd(Number(width)) : field.padStart(Number(width));
      if (kind === 's') return pad(textOf(value));
      const [size, places] = [Math.abs(toNumber(value)), Number(digits ?? 6)];
      const sign = toNumber(value) < 0 ? '-' : flags.includes('+') ? '+' : '';
      const figures =
        kind === 'f'
          ? size.toFixed(places)
          : String(kind === 'g' ? Number(size.toPrecision(places)) : Math.trunc(size));
      return pad(sign + (/^[+0]*0\+?$/.test(flags) ? figures.padStart(Number(width) - sign.length, '0') : figures));
    },
  );
  return values.length > 0 ? fail('a format has too many values') : joined(pieces, '');
}

const STRING_METHODS = new Map(
  Object.entries<(text: string, ...given: Value[]) => Value>({
    lower: (text) => text.toLowerCase(),
    upper: (text) => text.toUpperCase(),
    strip: (text, ...characters) => (characters.length > 0 ? fail('strip takes no characters here') : text.trim()),
    startswith: (text, start) => text.startsWith(textOf(start)),
    endswith: (text, end) => text.endsWith(textOf(end)),
    find: (text, part) => text.indexOf(textOf(part)),
    split: (text, glue = null) => (glue === null ? text.split(/\s+/).filter(Boolean) : text.split(textOf(glue))),
    replace: (text, old, fresh) => joined(text.split(textOf(old)), textOf(fresh)),
    join: (text, parts) => joined(itemsOf(parts), text),
  }),
);

/** `owner.name`. A dictionary's keys count as its members, as in what `load_yaml` gives. */
export function memberOf(owner: Value, name: string): Value {
  const method = STRING_METHODS.get(name);
  if (typeof owner === 'string' && method) return (...given) => method(owner, ...given);
  const hasMembers = typeof owner === 'object' && owner !== null && !Array.isArray(owner);
  const member = hasMembers ? (owner as Namespace).get(name) : undefined;
  if (member !== undefined) return member;
  if (owner instanceof Map && name === 'keys') return () => itemsOf(owner);
  if (owner instanceof Map && name === 'get')
    return (key, fallback = null) => (owner.has(key) ? itemOf(owner, key) : fallback);
  return fail(`".${name}" is not known`);
}
