import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { codeOf, InputError, messageOf } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import type { Stage } from '../../live/stage.js';
import type { Cast } from '../../pipeline/cast.js';
import type { Link } from '../link.js';
import { avatarOf } from './avatar.js';
import { VmcDecoder } from './decoder.js';
import type { VmcPeer } from './protocol.js';

const TOPIC = 'VMC source';
/** A sender's messages for one frame come closer together than this. */
const FRAME_END_MS = 3;
/** How long the rest of a frame is waited for, when a busy sender has paused in the middle of it. */
const PARTIAL_FRAME_END_MS = 50;
const SILENCE_MS = 2000;
/** Senders that use no bundles send a hundred datagrams a frame. */
const RECEIVE_BUFFER_BYTES = 1 << 20;

/** Makes what VMC programs send to `peer` the stage's source. */
export async function listenForVmc(stage: Stage, { name, address, port, type, normalised }: VmcPeer): Promise<Link> {
  const socket = createSocket({ type, recvBufferSize: RECEIVE_BUFFER_BYTES });
  await once(socket.bind(port, address), 'listening').catch((error: unknown) => {
    socket.close();
    const busy = codeOf(error) === 'EADDRINUSE';
    throw new InputError({
      cause: `Standin cannot listen for ${name} on ${address} port ${port} (${busy ? 'it is in use' : (codeOf(error) ?? messageOf(error))})`,
      remedy: busy
        ? 'Close the program that has it, or name another, as in vmc://127.0.0.1:39541.'
        : "Name one of this machine's addresses.",
    });
  });

  let second = 0;
  let frames = 0;
  const decoder = new VmcDecoder((frame) => {
    const now = Math.floor(performance.now() / 1000);
    [second, frames] = [now, now === second ? frames + 1 : 1];
    if (frames > LIMITS.messagesPerSecond) return;
    silence.refresh();
    stage.report(TOPIC, undefined);
    stage.accept(frame);
  });
  // The sender is taken to show the same VRM as we do.
  const onCast = (cast: Cast): void =>
    void (decoder.originalBones = normalised ? undefined : avatarOf(cast)?.originalBones);
  onCast(stage.cast);
  stage.on('cast', onCast);
  let garbled = false;
  const silence = setTimeout(() => {
    decoder.forget();
    const what = garbled ? 'What arrives is not the VMC protocol' : 'No VMC motion is arriving';
    stage.report(TOPIC, `${what}. Set the tracking program to send VMC to ${address}, port ${port}.`);
  }, SILENCE_MS);
  let heard = performance.now();
  const frameEnd = setTimeout(() => {
    const before = heard;
    // Datagrams that waited while we were busy are read before an immediate runs, so they do not end a frame early.
    setImmediate(() => {
      if (heard !== before) return;
      if (decoder.isPartial && performance.now() - heard < PARTIAL_FRAME_END_MS) frameEnd.refresh();
      else decoder.flush();
    });
  }, FRAME_END_MS);
  socket.on('message', (datagram) => {
    heard = performance.now();
    garbled = !decoder.read(datagram, heard / 1000);
    frameEnd.refresh();
  });
  socket.on('error', (error) => stage.report(TOPIC, `Reading ${name} failed (${codeOf(error) ?? error.message}).`));

  return {
    async close() {
      stage.off('cast', onCast);
      heard = Infinity;
      clearTimeout(silence);
      clearTimeout(frameEnd);
      await once(socket.close(), 'close');
    },
  };
}
