import { Pipeline } from '../../pipeline/pipeline.js';
import { type Pose } from '../../rig/pose.js';
import { loadCast } from '../../stage/cast.js';
import type { Cast, Performance } from '../../pipeline/cast.js';
import type { StagedFrame } from '../../live/events.js';
import type { Stage } from '../../live/stage.js';
import type { Link } from '../link.js';
import { openOutlet } from '../udp.js';
import { avatarOf } from './avatar.js';
import { VmcEncoder } from './encoder.js';
import type { VmcPeer } from './protocol.js';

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
export async function publishVmc(stage: Stage, targets: readonly VmcPeer[]): Promise<Link> {
  const mannequin = await loadCast({ character: 'mannequin' });
  const standIn = avatarOf(mannequin);
  if (!standIn) throw new Error('The mannequin has no humanoid mapping.');
  let own = avatarOf(stage.cast);
  let start: number | undefined;

  const outlets = targets.map((peer) => ({
    ...openOutlet(stage, peer),
    encoder: new VmcEncoder(peer.normalised),
    poseOf: understudy(mannequin, stage),
  }));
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
      await Promise.all(outlets.map((outlet) => outlet.close()));
    },
  };
}
