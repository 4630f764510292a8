import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import { toSkeletonMessage } from '../../src/protocol/skeleton.js';
import type { Body } from '../../src/body/body.js';
import { STANDIN } from './command.js';

/** Waits until the assertions in `check` hold. */
export const eventually = <Value>(check: () => Value | Promise<Value>, timeout = 60_000) =>
  vi.waitFor(check, { timeout, interval: 20 });

/** Runs `standin serve` on a free port until the test ends. */
export async function serve(args: string[], { cwd, program = STANDIN }: { cwd?: string; program?: string } = {}) {
  const child = spawn(process.execPath, [program, 'serve', '--port', '0', ...args], { cwd });
  const exited = once(child, 'exit');
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await exited;
  });
  let stderr = '';
  child.stderr.on('data', (data) => (stderr += data));
  const [first] = await Promise.race([
    once(child.stdout, 'data'),
    exited.then(() => Promise.reject(new Error(stderr))),
  ]);
  const url = String(first).trim();
  const post = async (path: string, type: string, body: string | Uint8Array) => {
    const response = await fetch(new URL(path, url), { method: 'POST', headers: { 'content-type': type }, body });
    return { code: response.status, ...((await response.json()) as any) };
  };
  return {
    url,
    port: Number(new URL(url).port),
    child,
    exited,
    stderr: () => stderr,
    status: async () => (await fetch(new URL('/api/status', url))).json() as Promise<any>,
    command: (command: object) => post('/api/command', 'application/json', JSON.stringify(command)),
    drop: (name: string, content: string | Uint8Array) =>
      post(`/api/file?name=${encodeURIComponent(name)}`, 'application/octet-stream', content),
    socket: (path: string) => connect(url.replace('http', 'ws') + path),
  };
}

/** A client that keeps what it receives. */
export async function connect(address: string, options?: object) {
  const socket = new WebSocket(address, options);
  const messages: any[] = [];
  socket.on('message', (data: Buffer) => messages.push(JSON.parse(data.toString())));
  await once(socket, 'open');
  onTestFinished(() => socket.terminate());
  return {
    socket,
    messages,
    ofType: (type: string) => messages.filter((message) => message.type === type),
    sendBodies: (time: number, ...bodies: Body[]) => socket.send(JSON.stringify(toSkeletonMessage({ time, bodies }))),
  };
}
