import { effect, signal, type Signal } from '@preact/signals';

/** A signal that this browser remembers, or with `sessionStorage` this tab alone. */
export function remembered<Value>(
  key: string,
  initial: Value,
  storage: 'localStorage' | 'sessionStorage' = 'localStorage',
): Signal<Value> {
  const value = signal(initial);
  try {
    value.value = (JSON.parse(window[storage].getItem(`standin.${key}`) ?? 'null') as Value | null) ?? initial;
    effect(() => window[storage].setItem(`standin.${key}`, JSON.stringify(value.value)));
  } catch {
    // A browser that blocks cookies blocks storage too. The page works without a memory.
  }
  return value;
}
