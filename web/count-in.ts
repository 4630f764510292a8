import { signal } from '@preact/signals';

/** Seconds to get back in front of the camera. */
export const COUNT_IN = 3;

/** The seconds left before a lesson. It is the page's, and not a panel's, so it goes on whatever is opened. */
export const countIn = signal<{ readonly what: string; readonly left: number } | undefined>(undefined);
let timer: number | undefined;

export function cancelCountIn(): void {
  clearTimeout(timer);
  countIn.value = undefined;
}

export function startCountIn(what: string, act: () => void, left = COUNT_IN): void {
  cancelCountIn();
  if (left === 0) return act();
  countIn.value = { what, left };
  timer = window.setTimeout(() => startCountIn(what, act, left - 1), 1000);
}
