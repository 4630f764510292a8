// Maps clips with the built code and has the scorers of ../shared/judge look at the results.
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { report, sharedOrSkip, type Target } from './report.js';

export const { mapRecording } = await import('../dist/batch/map-recording.js');
export const { openRecording } = await import('../dist/formats/open-recording.js');
export const { Pipeline } = await import('../dist/pipeline/pipeline.js');
export const { loadCast } = await import('../dist/stage/cast.js');

export type Figures = Record<string, unknown>;

const python = `${process.env.STANDIN_TOOLS ?? fileURLToPath(new URL('../.tools', import.meta.url))}/bin/python`;
const folder = mkdtempSync(join(tmpdir(), 'standin-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
let files = 0;

export const scratchFile = (extension: string) => join(folder, `${files++}.${extension}`);

export async function score(scorer: string, ...args: string[]): Promise<Figures> {
  const env = { ...process.env, OPENBLAS_NUM_THREADS: '1' };
  const { stdout } = await promisify(execFile)(python, ['-B', sharedOrSkip(`judge/${scorer}`), ...args], { env });
  return JSON.parse(stdout || '{}');
}

/** Works on two items at a time, and gives the results in order. */
export async function inTwos<Item, Result>(items: Item[], work: (item: Item) => Promise<Result>) {
  const [results, queue] = [[] as Result[], items.entries()];
  const drain = async () => {
    for (const [at, item] of queue) results[at] = await work(item);
  };
  await Promise.all([drain(), drain()]);
  return results;
}

/** The figures whose names contain `key`. True counts as 1. */
export const valuesOf = (results: Figures[], key: string) =>
  results
    .flatMap(Object.entries)
    .flatMap(([name, value]) => (name.includes(key) && /number|boolean/.test(typeof value) ? Number(value) : []));

export function reportWorst(row: string, results: Figures[], key: string, target?: Target) {
  const values = valuesOf(results, key);
  const worst = target && 'atLeast' in target ? Math.min(...values) : Math.max(...values);
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  report(`${row}: ${key}, mean ${Number(mean.toPrecision(2))}, worst of ${values.length}`, worst, '', target);
}
