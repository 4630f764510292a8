import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { KINECT_V2 } from '../../src/body/layouts.js';
import { inspectFile } from '../../src/batch/inspect/file.js';
import { inspectionText } from '../../src/batch/inspect/text.js';
import { scratchFolder } from '../support/command.js';
import { warmStandin as standin } from './warm-command.js';
import { needShared, needSharedFiles } from '../support/needs.js';
import { lines, performance, SENSORS, tracked } from '../support/tracker-files.js';

function scratchFile(name: string, content: string) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}

const table = lines(
  tracked(performance(), KINECT_V2, SENSORS.optical, 1000).map((points, index) => [
    40 * (index < 8 ? index : index + 25),
    ...points.flat().map((value) => (index === 2 || index === 3 ? 0 : value)),
  ]),
);

it('says what a recording holds and what was assumed, as JSON', async () => {
  const { code, stdout } = await standin('inspect', scratchFile('take.csv', table), '--json');
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    version: 1,
    warnings: [],
    recording: {
      frames: 12,
      duration: 1.44,
      rate: 25,
      lostFrames: 2,
      people: [{ id: '1', frames: 10, start: 0, end: 1.44 }],
      gaps: [
        { start: 0.08, end: 0.16, cause: 'nobody tracked' },
        { start: 0.28, end: 1.32, cause: 'frames missing' },
      ],
      assumed: { layout: 'kinect-v2 (25 joints)', units: 'millimetres', axes: '-y up, -z forward, +x left' },
      joints: {
        missing: ['left_collar', 'right_collar'],
        unused: ['HandTipLeft', 'ThumbLeft', 'HandTipRight', 'ThumbRight'],
      },
    },
  });
});

it("lists a robot's joints and limits, and keeps their names from steering the terminal", async () => {
  const joint = (name: string, type: string, more: string) =>
    `<link name="${type}"/><joint name="${name}" type="${type}"><parent link="base"/><child link="${type}"/>${more}</joint>`;
  const joints =
    joint('lift', 'prismatic', '<limit lower="0" upper="0.5" velocity="1" effort="1"/>') +
    joint('spin\u009b', 'continuous', '<mimic joint="lift"/>');
  const { stdout } = await standin(
    'inspect',
    scratchFile('robot.urdf', `<robot name="r"><link name="base"/>${joints}</robot>`),
  );
  expect(stdout).toContain('lift: slider, 0 m to 0.5 m');
  expect(stdout).toContain('spin\uFFFD: hinge, no limits, mimics lift');
});

it('shows a BVH file as both a recording and a character', async (context) => {
  const inspection = await inspectFile(needShared(context, 'data/motion/bvh/hik_run.bvh'));
  expect(inspection.recording).toMatchObject({ kind: 'clip', frames: 66, rate: 120, gaps: [] });
  expect(inspection.character?.bones.leftLowerArm).toBe('Character1_LeftForeArm');
  expect(inspectionText(inspection)).toMatch(/^Recording\n[^]*\nCharacter\n/);
});

it('says why a skeleton is a character but no recording', async () => {
  const bvh =
    'HIERARCHY\nROOT arm\n{\nOFFSET 0 0 0\nCHANNELS 3 Zrotation Xrotation Yrotation\nEnd Site\n{\nOFFSET 0 1 0\n}\n}\nMOTION\nFrames: 1\nFrame Time: 0.1\n1 2 3\n';
  const { character, recording, notRecording } = await inspectFile(scratchFile('arm.bvh', bvh));
  expect([character?.humanoid, recording]).toEqual([false, undefined]);
  expect(notRecording).toMatch(/human/);
});

it('describes every character in ../shared', { timeout: 60_000 }, async (context) => {
  for (const file of needSharedFiles(context, 'data/characters', /\.(urdf|vrm|glb)$/)) {
    expect((await inspectFile(file)).character?.nodes, file).toBeGreaterThan(0);
  }
});

it('refuses other files with one message', async () => {
  const { code, stdout, stderr } = await standin('inspect', scratchFile('photo.png', '\x89PNG\0\0\0\0'));
  expect([code, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(/^error: .*photo.png: it is neither a recording nor a character.*\n$/);
});
