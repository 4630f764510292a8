import type { ParameterValue } from './node.js';

/** A value as the type of `fallback`, or nothing if it cannot be one. Switches also take 0 and 1. */
export function parseParameter<Value extends ParameterValue>(value: unknown, fallback: Value): Value | undefined {
  if (typeof value !== 'string' && typeof value !== 'boolean' && typeof value !== 'number' && typeof value !== 'bigint')
    return undefined;
  const text = String(value);
  if (typeof fallback === 'string') return text as Value;
  return /^(true|false|0|1)$/i.test(text) ? (/^(true|1)$/i.test(text) as Value) : undefined;
}
