import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { codeOf } from '../../errors.js';
import { Pipeline } from '../../pipeline/pipeline.js';
import { type Pose } from '../../rig/pose.js';
import { loadCast } from '../../stage/cast.js';
import type { Cast, Performance } from '../../pipeline/cast.js';
import type { StagedFrame } from '../../live/events.js';
import type { Stage } from '../../live/stage.js';
import type { Link } from '../link.js';
import { avatarOf } from './avatar.js';
import { VmcEncoder } from './encoder.js';
import type { Peer } from './protocol.js';

/** Poses the mannequin from the performer's Body, for a character that has no human bones to send. */
function understudy(mannequin: Cast, stage: Stage): (performance: Performance, time: number) => Pose {
  let pipeline: Pipeline | undefined;
  let path: Cast['path'];
  return ({ body, tracking }, time) => {
    if (path !== stage.cast.path) pipeline = undefined;
    path = stage.cast.path;
    // The Body has been through tracking already, and is taken as it is.
    pipeline ??= new Pipeline({ ...mannequin, path }, { kind: 'clip', raw: true });
    if (tracking !== 'waiting' && !stage.frozen) pipeline.process({ time, bodies: [body] });
    return pipeline.performers[0].pose;
  };
}

/** Sends each frame to each target. The protocol has one avatar, so several performers go to the targets in turn. */
export async function publishVmc(stage: Stage, targets: readonly Peer[]): Promise<Link> {
  const mannequin = await loadCast({ character: 'mannequin' });
  const standIn = avatarOf(mannequin);
  if (!standIn) throw new Error('The mannequin has no humanoid mapping.');
  let own = avatarOf(stage.cast);
  let start: number | undefined;

  const outlets = targets.map(({ name, address, port, type, normalised }) => {
    const report = (error: Error | null): void =>
      stage.report(
        name,
        error
          ? `Sending to ${name} failed (${codeOf(error) ?? error.message}). Check the address and the network.`
          : undefined,
      );
    const socket = createSocket(type).on('error', report);
    // Sending binds a port, which would otherwise be open on every interface.
    if (/^(127\.|::1$)/.test(address)) socket.bind(0, type === 'udp4' ? '127.0.0.1' : '::1');
    const send = (datagram: Uint8Array): void => socket.send(datagram, port, address, report);
    return { socket, send, encoder: new VmcEncoder(normalised), poseOf: understudy(mannequin, stage) };
  });
  const onCast = (cast: Cast): void => void (own = avatarOf(cast));
  const onFrame = ({ time, stamp, performances }: StagedFrame): void => {
    // Seconds since 1970 do not fit the protocol's 32-bit float.
    start ??= stamp;
    for (const [index, { send, encoder, poseOf }] of outlets.entries()) {
      const performance = performances[index % performances.length];
      encoder.encode(stamp - start, own ?? standIn, own ? performance.pose : poseOf(performance, time)).forEach(send);
    }
  };
  stage.on('cast', onCast).on('frame', onFrame);

  return {
    async close() {
      stage.off('cast', onCast).off('frame', onFrame);
      await Promise.all(outlets.map(({ socket }) => once(socket.close(), 'close')));
    },
  };
}
