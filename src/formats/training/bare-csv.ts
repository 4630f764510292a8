// Unitree's CSV, which BeyondMimic and mjlab take in: no header and no time; the root's position, its x, y, z, w, the joints.
import type { Recording, RecordingOptions } from '../../body/recording.js';
import { InputError } from '../../errors.js';
import { baseOf } from '../../pipeline/replay.js';
import { createWorldPose, forwardKinematics } from '../../rig/kinematics.js';
import type { Pose } from '../../rig/pose.js';
import type { ByteSource } from '../bytes.js';
import { sixDecimals } from '../joint-states/csv.js';
import type { OpenMotionWriter } from '../motion-writer.js';
import { rateOf } from '../numpy/rate.js';
import { streamLines } from '../text.js';
import { cellsOf } from './bare-rows.js';
import { evenWriter, namelessOrder } from './even-poses.js';
import { robotRecording, ROOT_WIDTH } from './recording.js';

export const openBareCsvWriter: OpenMotionWriter = (sink, motion) => {
  const { rig } = motion.character;
  const { joints } = namelessOrder(motion, 'a bare CSV');
  const [world, base] = [createWorldPose(rig), baseOf(rig)];
  const nodes = [...Array(base + 1).keys()];
  const take = (pose: Pose): Promise<void> => {
    const { positions, rotations } = forwardKinematics(world, rig, pose, nodes);
    const row = [...positions[base], ...rotations[base], ...joints.map((joint) => pose.values[joint])];
    return sink.write(`${row.map(sixDecimals).join(',')}\n`);
  };
  return Promise.resolve(evenWriter(motion, take, () => {}));
};

export async function openBareCsvRecording(source: ByteSource, options: RecordingOptions): Promise<Recording> {
  const file = source.name;
  const rows: Float64Array[] = [];
  let line = 0;
  for await (const lines of streamLines(source)) {
    for (const text of lines) {
      line++;
      const row = Float64Array.from(cellsOf(text));
      if (row.length === 0) continue;
      const { length } = rows[0] ?? row;
      if (row.length !== length || !row.every(Number.isFinite))
        throw new InputError({
          file,
          place: `line ${line}`,
          cause: `it is not ${length} numbers`,
          remedy: 'Mend or remove it.',
        });
      rows.push(row);
    }
  }
  const columns = (from: number, to?: number) => (frame: number) => rows[frame].subarray(from, to);
  return robotRecording(file, "a robot's bare CSV", {
    frameCount: rows.length,
    // 30 frames a second is this format's custom, and no guess.
    rate: { ...rateOf(new Map(), file, options), warnings: [] },
    joints: columns(ROOT_WIDTH),
    base: { position: columns(0, 3), rotation: columns(3, ROOT_WIDTH), isWFirst: false },
  });
}
