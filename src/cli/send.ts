import { once } from 'node:events';
import type { Command } from 'commander';
import type { WebSocket } from 'ws';
import type { RecordingOptions } from '../body/recording.js';
import { codeOf, InputError, messageOf } from '../errors.js';
import { numberBetween, withRecordingOptions } from './options.js';
import { warn } from './report.js';

interface Flags extends RecordingOptions {
  to: string;
  speed?: number;
  loop?: boolean;
}

export function addSendCommand(program: Command): void {
  const command = program
    .command('send')
    .description('play a recording into a running service')
    .argument('<recording>', 'a recording, or "demo"')
    .requiredOption('--to <url>', 'the address that `serve` printed')
    .option('--speed <factor>', 'how fast to play (default: 1)', numberBetween(0.01, 100))
    .option('--loop', 'play until stopped');
  withRecordingOptions(command).action(send);
}

function skeletonAddress(to: string): URL {
  const text = to.includes('://') ? to : `ws://${to}`;
  if (!URL.canParse(text) || !/^(http|ws)s?:/i.test(text)) {
    throw new InputError({ cause: `"${to}" is not an address`, remedy: 'Give the one that `standin serve` printed.' });
  }
  const url = new URL(text.replace(/^http/i, 'ws'));
  if (url.pathname === '/') url.pathname = '/ws/skeleton';
  return url;
}

async function connect(url: URL): Promise<WebSocket> {
  const { WebSocket } = await import('ws');
  const socket = new WebSocket(url, { handshakeTimeout: 10_000 });
  await once(socket, 'open').catch((error: unknown) => {
    const remedy = messageOf(error).includes('401')
      ? 'Give the address with its ?token=, as `standin serve` printed it.'
      : 'Check that `standin serve` is running there.';
    throw new InputError({
      cause: `cannot connect to ${url.origin}${url.pathname} (${codeOf(error) ?? messageOf(error)})`,
      remedy,
    });
  });
  return socket;
}

async function send(path: string, flags: Flags): Promise<void> {
  const url = skeletonAddress(flags.to);
  const [{ openRecording }, { Player }, { toSkeletonMessage }] = await Promise.all([
    import('../formats/open-recording.js'),
    import('../live/player.js'),
    import('../protocol/skeleton.js'),
  ]);
  const recording = await openRecording(path, flags);
  recording.warnings.forEach(warn);
  const socket = await connect(url);
  await new Promise<void>((resolve, reject) => {
    let finished = false;
    const fail = (cause: string): void => reject(new InputError({ cause }));
    socket.on('message', (data: Buffer) => fail(`the service refused a frame: ${reasonIn(data.toString())}`));
    socket.on('error', (error) => fail(`the connection failed: ${error.message}`));
    socket.on('close', (_code, reason) =>
      finished ? resolve() : fail(`the service closed the connection. ${reason.toString()}`.trim()),
    );
    const player = new Player(
      recording,
      {
        frame: (frame) =>
          new Promise((sent) =>
            socket.send(JSON.stringify({ ...toSkeletonMessage(frame), kind: recording.kind }), () => sent()),
          ),
        jump() {},
        end(error) {
          finished = true;
          if (error === undefined) socket.close();
          else reject(error as Error);
        },
      },
      { speed: flags.speed, loop: flags.loop ?? false },
    );
    void player.control({ playing: true });
  });
}

function reasonIn(reply: string): string {
  try {
    return String((JSON.parse(reply) as { message: unknown }).message);
  } catch {
    return reply.slice(0, 200);
  }
}
