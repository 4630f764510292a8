import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const short = (value: number) => Number(value.toPrecision(3));

export type Target = { atMost: number } | { atLeast: number };

/** Prints a figure, with its target if it has one. */
export function report(what: string, value: number, unit: string, target?: Target) {
  let verdict = '';
  if (target) {
    const met = 'atMost' in target ? value <= target.atMost : value >= target.atLeast;
    const bound = 'atMost' in target ? `≤ ${short(target.atMost)}` : `≥ ${short(target.atLeast)}`;
    verdict = `  (target ${bound}: ${met ? 'met' : 'MISSED'})`;
  }
  console.log(`  ${what}: ${short(value)} ${unit}`.trimEnd() + verdict);
}

/** The path of a file under ../shared. Without it the benchmark says so and ends. */
export function sharedOrSkip(path: string) {
  const full = fileURLToPath(new URL(`../../shared/${path}`, import.meta.url));
  if (existsSync(full)) return full;
  console.log(`  skipped: needs ../shared/${path}`);
  return process.exit(0);
}
