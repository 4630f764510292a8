import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openRecording } from '../../../src/formats/open-recording.js';
import { readColumns, scratchFolder, standin } from '../../support/command.js';
import { needShared } from '../../support/needs.js';

test.for(['user1', 'user2'])(
  'the real bag of %s gives the reference angles, frame for frame',
  async (user, context) => {
    const output = join(scratchFolder(), 'joints.csv');
    const { code, stderr } = await standin(
      'map',
      needShared(context, `data/motion/rosbag/openni_gaurav_${user}.bag`),
      '--raw',
      '-o',
      output,
      '--character',
      needShared(context, 'data/characters/urdf/music_stand/my_robot.urdf'),
      '--mapping',
      needShared(context, 'reference/classic.mapping.yaml'),
    );
    expect(code, stderr).toBe(0);
    const ours = readColumns(output);
    const reference = readColumns(needShared(context, `reference/stand_openni_gaurav_${user}.csv`));
    for (const [name, values] of Object.entries(reference)) {
      expect(ours[name], name).toHaveLength(values.length);
      expect(Math.max(...values.map((value, row) => Math.abs(value - ours[name][row]))), name).toBeLessThan(1e-4);
    }
  },
);

test.for(['cropped', 'tfdata'])('a bag with no skeleton (%s) is refused with its topics', async (name, context) => {
  const bag = needShared(context, `data/motion/rosbag/not_a_skeleton_${name}.bag`);
  await expect(openRecording(bag)).rejects.toThrow(
    /no skeleton: its topics are transform_a \(geometry_msgs\/Transform\), transform_b/,
  );
});
