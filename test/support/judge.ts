import { spawnSync } from 'node:child_process';
import type { TestContext } from 'vitest';
import { run } from './command.js';
import { need, needShared } from './needs.js';

const PYTHON = '/usr/bin/python3';
let hasScipy: boolean | undefined;

/** Scores a retargeted motion with ../shared/judge. The arguments are the judge's own. */
export const judge = (context: TestContext, ...args: string[]) => scoreWith(context, 'judge.py', ...args);

export async function scoreWith(
  context: TestContext,
  scorer: string,
  ...args: string[]
): Promise<Record<string, number>> {
  const script = needShared(context, `judge/${scorer}`);
  hasScipy ??= spawnSync(PYTHON, ['-c', 'import scipy']).status === 0;
  need(context, hasScipy, 'python3-scipy');
  const { code, stdout, stderr } = await run(PYTHON, ['-B', script, ...args]);
  if (code !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}
