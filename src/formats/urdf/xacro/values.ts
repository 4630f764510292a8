// The values of xacro's Python. Faults here are plain Errors: the expander adds the file and the line.
import { LIMITS } from '../../../limits.js';

/** A module, or the properties of an include that has a namespace. */
export interface Namespace {
  get(name: string): Value | undefined;
}
export type Callable = (...given: Value[]) => Value;
export type Value = number | boolean | string | null | Value[] | Map<Value, Value> | Namespace | Callable;

export function fail(cause: string): never {
  throw new Error(cause);
}

export function bounded<Result extends Value>(value: Result): Result {
  if ((typeof value === 'string' || Array.isArray(value)) && value.length > LIMITS.xacroValueLength)
    fail(`a value is longer than the limit of ${LIMITS.xacroValueLength}`);
  return value;
}

/** Python's `str`, except that a whole float has no ".0". */
export function textOf(value: Value): string {
  if (typeof value === 'string' || typeof value === 'number') return String(value);
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (value === null) return 'None';
  if (!Array.isArray(value) && !(value instanceof Map)) return fail('a function or module is used as a value');
  let text = '';
  for (const item of value)
    text = bounded(`${text}${text && ', '}${typeof item === 'string' ? `'${item}'` : textOf(item)}`);
  return `[${text}]`;
}

export const isNumeral = (text: string): boolean => /^\s*[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?\s*$/i.test(text);

export function toNumber(value: Value): number {
  if (typeof value === 'number' || typeof value === 'boolean') return Number(value);
  return fail(`"${textOf(value).slice(0, 80)}" is not a number`);
}

export function itemsOf(value: Value): Value[] {
  if (value instanceof Map) return [...(value as Map<Value, Value>).keys()];
  if (typeof value === 'string') return value.split('');
  return Array.isArray(value) ? value : fail(`"${textOf(value)}" is not a list`);
}

export function isTrue(value: Value): boolean {
  return Array.isArray(value) || value instanceof Map ? itemsOf(value).length > 0 : Boolean(value);
}

export function areEqual(a: Value, b: Value): boolean {
  if (Array.isArray(a) && Array.isArray(b)) return textOf(a) === textOf(b);
  return (typeof a === 'boolean' ? Number(a) : a) === (typeof b === 'boolean' ? Number(b) : b);
}

/** A property or an argument that looks like a number or a truth value is one, unless it is in single quotes. */
export function literalOf(value: Value): Value {
  if (typeof value !== 'string') return value;
  if (/^'.*'$/s.test(value)) return value.slice(1, -1);
  if (/^([tT]rue|[fF]alse)$/.test(value)) return value.toLowerCase() === 'true';
  return isNumeral(value) ? Number(value) : value;
}
