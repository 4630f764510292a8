import { toJointState } from '../../protocol/joint-state.js';
import type { OpenMotionWriter } from '../motion-writer.js';

/** A line a frame, each the message that `/ws/joints` would send. */
export const openJsonlWriter: OpenMotionWriter = (sink, { character, channels }) =>
  Promise.resolve({
    write: (time, pose) => sink.write(`${JSON.stringify(toJointState(time, character.rig, channels, pose))}\n`),
    finish() {},
  });
