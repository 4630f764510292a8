import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { WebSocket } from 'ws';

export const RATE = 60;

const pathOf = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

/** A server in a process of its own, with one sender and some viewers that each get `replies` messages a frame. */
async function start(args: string[], viewerCount: number, replies: number) {
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'ignore'] });
  const url = String((await once(child.stdout, 'data'))[0]).trim();
  const open = async (path: string) => {
    const socket = new WebSocket(url.replace('http', 'ws') + path);
    await once(socket, 'open');
    return socket;
  };
  const viewers = await Promise.all(Array.from({ length: viewerCount }, () => open('/ws/joints')));
  const sender = await open('/ws/skeleton');
  /** Milliseconds from each frame's sending until a viewer had all of its replies. */
  const delays: number[] = [];
  const sentAt: number[] = [];
  const latest: string[] = [];
  /** When the first viewer had each frame. */
  const arrivals: number[] = [];
  viewers.forEach((viewer, index) => {
    let count = 0;
    viewer.on('message', (data: Buffer) => {
      const now = performance.now();
      if (data.includes('"gesture"')) return;
      if (index === 0) latest[count % replies] = data.toString();
      if (++count % replies > 0) return;
      delays.push(now - sentAt[count / replies - 1]);
      if (index === 0) arrivals.push(now);
    });
  });
  return {
    url,
    child,
    arrivals,
    delays,
    latest,
    send(message: string) {
      sentAt.push(performance.now());
      sender.send(message);
    },
    stop() {
      for (const socket of [sender, ...viewers]) socket.terminate();
      child.kill();
    },
  };
}

export type Peer = Awaited<ReturnType<typeof start>>;

export const startStandin = (args: string[], viewers = 1, replies = 1, nodeFlags: string[] = []) =>
  start([...nodeFlags, pathOf('../dist/cli/main.js'), 'serve', 'ws', '--port', '0', ...args], viewers, replies);

export const startRelay = (viewers = 1, replies: string[] = []) =>
  start(['--import', 'tsx', pathOf('relay.ts'), ...replies], viewers, replies.length || 1);

/** Sends each message to each peer at 60 Hz. The peers take turns within a frame, so both meet the same machine. */
export async function play(peers: Peer[], messages: string[]) {
  const begin = performance.now();
  for (const [index, message] of messages.entries()) {
    for (const [turn, peer] of peers.entries()) {
      await sleep(Math.max(1, begin + ((index + turn / peers.length) * 1000) / RATE - performance.now()));
      peer.send(message);
    }
  }
  await sleep(200);
}
