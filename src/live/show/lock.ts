// One service to a show. The lock is a local socket named after the folder, which the system frees however its process
// ends. Nothing lies in the folder, so a copy of it is free.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { codeOf, InputError } from '../../errors.js';
import { destinationOf } from '../../formats/output-file.js';

/** How long the holder has to say who it is. One that is stopped or busy holds the show all the same. */
const ANSWER_MILLISECONDS = 1000;

function addressOf(folder: string, platform: string): string {
  const name = `standin-show-${createHash('sha1').update(folder).digest('hex').slice(0, 16)}`;
  if (platform === 'linux') return `\0${name}`;
  return platform === 'win32' ? `\\\\.\\pipe\\${name}` : join(tmpdir(), name);
}

/** The holder's process number, which is empty if it does not say. Undefined if no one listens. */
async function holderOf(address: string): Promise<string | undefined> {
  const socket = connect(address);
  try {
    const [answer] = (await once(socket, 'data', { signal: AbortSignal.timeout(ANSWER_MILLISECONDS) })) as [Buffer];
    return /^\d*/.exec(answer.toString())?.[0];
  } catch (error) {
    return codeOf(error) === 'ECONNREFUSED' || codeOf(error) === 'ENOENT' ? undefined : '';
  } finally {
    socket.destroy();
  }
}

/** Returns the function that frees the folder. Where the system allows no socket, the show opens without a lock. */
export async function lockShow(folder: string, platform: string = process.platform): Promise<() => void> {
  const address = addressOf(destinationOf(resolve(folder)), platform);
  const server = createServer((socket) => socket.on('error', () => {}).end(String(process.pid))).unref();
  const isTaken = (): Promise<boolean> =>
    once(server.listen(address), 'listening').then(
      () => false,
      (error: unknown) => codeOf(error) === 'EADDRINUSE',
    );
  const free = (): void => void server.close();
  if (!(await isTaken())) return free;
  const holder = await holderOf(address);
  if (holder === undefined) {
    // On macOS a socket is a file, which outlasts a crash.
    await rm(address).catch(() => {});
    if (!(await isTaken())) return free;
  }
  throw new InputError({
    file: folder,
    cause: `another Standin${holder ? ` (process ${holder})` : ''} has this show open`,
    remedy: 'Stop that one, or give --show another folder, such as a copy of this one.',
  });
}
