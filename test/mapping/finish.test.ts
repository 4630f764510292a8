import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadCast } from '../../src/stage/cast.js';
import { scratchFolder } from '../support/command.js';
import { bendingRightElbow, framesOf, perform, person } from '../support/performing.js';
import { humanoid } from './solver/robots.js';

function saved(name: string, text: string) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, text);
  return path;
}

test("a path takes the place of a robot's own travel", async () => {
  const path = saved('path.yaml', 'version: 1\nkeys: [{ time: 0, position: [0, 0] }, { time: 2, position: [1, 2] }]');
  const cast = await loadCast({ character: saved('robot.urdf', humanoid()), path });
  const { x, y } = perform(
    cast,
    framesOf(3, 30, (time) => [person({}, '1', [time, 0])]),
    { kind: 'clip' },
  ).columns;
  expect([x.at(-1), y.at(-1)]).toEqual([expect.closeTo(1, 1), expect.closeTo(2, 1)]);
});

test('a joint with an acceleration limit speeds up and brakes within it, and does not overshoot', async () => {
  const character = saved(
    'arm.urdf',
    `<robot name="arm"><link name="a"/><link name="b"/><joint name="elbow" type="revolute"><parent link="a"/>
    <child link="b"/><limit lower="0" upper="3" velocity="50" effort="1" acceleration="9"/></joint></robot>`,
  );
  const mapping = saved(
    'm.yaml',
    'version: 1\nrules: [{ joint: elbow, angle: [right_shoulder, right_elbow, right_wrist] }]',
  );
  const frames = framesOf(2, 30, (time) => [bendingRightElbow(time < 0.2 ? 0.5 : 2)]);
  const { elbow } = perform(await loadCast({ character, mapping }), frames, { kind: 'clip' }).columns;
  for (let at = 2; at < elbow.length; at++)
    expect(Math.abs(elbow[at] - 2 * elbow[at - 1] + elbow[at - 2]) * 30 ** 2).toBeLessThan(9.001);
  expect([Math.max(...elbow), elbow.at(-1)]).toEqual([expect.closeTo(2, 2), expect.closeTo(2, 6)]);
});
