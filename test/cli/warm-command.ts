// Runs the built command again and again in one process, which spares each run the second that its modules take to load.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { pathToFileURL } from 'node:url';
import { afterAll } from 'vitest';
import { STANDIN } from '../support/command.js';

const SCRIPT = `
let runs = 0;
process.exit = (code) => (process.exitCode = code);
for (const emitter of [process, process.stdout, process.stderr]) emitter.setMaxListeners(0);
process.on('message', async (args) => {
  gc();
  const [said, before] = [{ stdout: '', stderr: '' }, process.cpuUsage()];
  for (const name in said) process[name].write = (text) => Boolean((said[name] += text));
  [process.argv, process.exitCode] = [[process.execPath, 'standin', ...args], 0];
  await import(${JSON.stringify(pathToFileURL(STANDIN).href)} + '?' + runs++);
  const { user, system } = process.cpuUsage(before);
  process.send({ code: process.exitCode, ...said, seconds: (user + system) / 1e6 });
});`;

/** Of one run, which a busy machine does not use up. */
const MOST_PROCESSOR_SECONDS = 20;
// 1 GiB, and an end to a run that hangs. Only Linux counts mapped memory against this cap.
const CAPS = `ulimit -t 200 -c 0 ${process.platform === 'linux' ? '-d 1048576' : ''}`;

let child: ChildProcess | undefined;
afterAll(() => void child?.kill('SIGKILL'));

/** One at a time, under a cap on memory and processor time. */
export async function warmStandin(...args: string[]): Promise<{ code: number; stdout: string; stderr: string }> {
  const command = [
    '-c',
    `${CAPS} && exec "$@"`,
    '-',
    process.execPath,
    '--expose-gc',
    '--input-type=module',
    '-e',
    SCRIPT,
  ];
  if (!child?.connected) child = spawn('bash', command, { stdio: ['ignore', 'inherit', 'inherit', 'ipc'] });
  const ended = new AbortController();
  const onExit = (code: number, signal: string) => ended.abort(`The command died with ${signal ?? code}.`);
  child.once('exit', onExit).send(args);
  const [{ seconds, ...result }] = await once(child, 'message', ended);
  child.off('exit', onExit);
  if (seconds > MOST_PROCESSOR_SECONDS) throw new Error(`The command took ${seconds} s of processor time.`);
  return result;
}
