import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ROOT } from './needs.js';

export const STANDIN = join(ROOT, 'dist/cli/main.js');

export function run(program: string, args: string[], options: { cwd?: string; env?: NodeJS.ProcessEnv } = {}) {
  return new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
    execFile(program, args, { ...options, maxBuffer: 1 << 28 }, (error, stdout, stderr) =>
      resolve({ code: error ? Number(error.code ?? 1) : 0, stdout, stderr }),
    );
  });
}

/** Runs the built command. */
export const standin = (...args: string[]) => run(process.execPath, [STANDIN, ...args]);

// Only Linux counts mapped memory against this cap.
const CAPS = `ulimit -t 20 -c 0 ${process.platform === 'linux' ? '-d 1048576' : ''}`;

/** Runs the built command with 1 GiB of memory and 20 s of processor time, which a busy machine does not use up. */
export const cappedStandin = (...args: string[]) =>
  run('bash', ['-c', `${CAPS} && exec "$@"`, '-', process.execPath, STANDIN, ...args]);

/** A folder that is removed when the test ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'standin-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A scratch project that has the built package installed. */
export function projectWithStandin() {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(ROOT, join(folder, 'node_modules/standin'), 'junction');
  symlinkSync(join(ROOT, 'node_modules/@types'), join(folder, 'node_modules/@types'), 'junction');
  writeFileSync(join(folder, 'package.json'), '{"type": "module"}');
  return folder;
}

/** A CSV of numbers, by column. */
export function readColumns(path: string): Record<string, number[]> {
  const lines = readFileSync(path, 'utf8').trim().split(/\r?\n/);
  const [header, ...rows] = lines.map((line) => line.split(','));
  return Object.fromEntries(header.map((name, column) => [name, rows.map((row) => Number(row[column]))]));
}
