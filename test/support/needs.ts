// What a test needs from outside. When it is missing the test skips with the reason; in CI it fails.
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { TestContext } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const SHARED = join(ROOT, '../shared');

/** The conda-forge environment that `.ci/run` makes: OpenUSD, rosbags and their Python. */
export const TOOLS = process.env.STANDIN_TOOLS ?? join(ROOT, '.tools');

export function need(context: TestContext, present: boolean, what: string) {
  if (present) return;
  if (process.env.CI) throw new Error(`CI lacks ${what}`);
  context.skip(`needs ${what}`);
}

/** The path of a file under ../shared. */
export function needShared(context: TestContext, path: string) {
  need(context, existsSync(join(SHARED, path)), `../shared/${path}`);
  return join(SHARED, path);
}

/** The files under a folder of ../shared whose names match. */
export function needSharedFiles(context: TestContext, folder: string, pattern: RegExp) {
  const top = needShared(context, folder);
  const names = readdirSync(top, { recursive: true, encoding: 'utf8' }).filter((name) => pattern.test(name));
  return names.sort().map((name) => join(top, name));
}

export function findProgram(...names: string[]) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}

/** The path of a program on PATH, under any of its names. */
export function needProgram(context: TestContext, ...names: string[]) {
  const path = findProgram(...names);
  need(context, path !== undefined, `${names[0]} on PATH`);
  return path!;
}

/** The path of a program in the conda-forge environment. */
export function needTool(context: TestContext, name: string) {
  const path = join(TOOLS, 'bin', name);
  need(context, existsSync(path), `${name} from conda-forge (see .ci/run)`);
  return path;
}

/** For a file of tests that run ROS 1's programs, whose libraries a sourced ROS 2 would hide with its own. */
export function forgetRos2() {
  if (process.env.ROS_VERSION !== '2') return;
  for (const name of ['PYTHONPATH', 'LD_LIBRARY_PATH']) delete process.env[name];
}
