import { quat, vec3 } from 'gl-matrix';
import { expect, test } from 'vitest';
import { type Body } from '../../../src/body/body.js';
import { measuresOf } from '../../../src/mapping/examples/measures.js';
import { DEGREE } from '../../../src/math/scalars.js';
import { Pipeline } from '../../../src/pipeline/pipeline.js';
import { controlsOf } from '../../../src/rig/controls.js';
import { loadCast, remap } from '../../../src/stage/cast.js';
import { needShared } from '../../support/needs.js';
import { bendingRightElbow, person, turn, writeScratch } from '../../support/performing.js';
import { teachStand } from '../../support/teaching.js';

// Its rules alone: with `root`, its legs also take steps, which no one pose decides.
const whole = await loadCast();
const stand = remap(whole, { version: 1, rules: whole.plan.mapping.rules });
const mannequin = await loadCast({ character: 'mannequin' });
const example = (body: Body, values: Record<string, number>) => ({ body: measuresOf(body), values });
const taught = (cast, poses, joints?: string[]) => remap(cast, { ...cast.plan.mapping, examples: { joints, poses } });

function valuesFor(cast, body: Body): Record<string, number> {
  const [{ pose }] = new Pipeline(cast, { kind: 'clip', raw: true }).process({ time: 0, bodies: [body] });
  return Object.fromEntries(
    controlsOf(cast.character.rig, cast.plan.channels).map((one) => [one.name, one.read(pose)]),
  );
}

const tilting = () =>
  taught(stand, [example(bendingRightElbow(0.4), {}), example(bendingRightElbow(1.4), { desk_tilt: 0.4 })]);

test('a joint moves between two examples, a little beyond them and no further, and the rules keep the rest', () => {
  const tiltAt = (angle: number) => valuesFor(tilting(), bendingRightElbow(angle)).desk_tilt;
  expect([0.4, 0.9, 1.4].map(tiltAt)).toEqual([0, 0.2, 0.4].map((tilt) => expect.closeTo(tilt, 2)));
  expect(tiltAt(1.6)).toBeGreaterThan(0.44);
  expect(tiltAt(2.8)).toBeLessThan(0.6);
  const body = bendingRightElbow(1);
  expect({ ...valuesFor(tilting(), body), desk_tilt: 0 }).toEqual({ ...valuesFor(stand, body), desk_tilt: 0 });
});

test('examples hold for a child who faces away, and ignore a limb that they did not move', () => {
  const child = bendingRightElbow(1.4);
  const away = turn([0, 0, 1], 2.5);
  for (const { position, rotation } of child.joints) {
    vec3.add(position, vec3.transformQuat(position, vec3.scale(position, position, 0.6), away), [3, -1, 0]);
    quat.multiply(rotation, away, rotation);
  }
  expect(valuesFor(tilting(), child).desk_tilt).toBeCloseTo(0.4, 3);
  const kicking = person({ right_elbow: turn([0, 0, 1], 1.4), left_hip: turn([0, 1, 0], -1) });
  expect(valuesFor(tilting(), kicking).desk_tilt).toBeCloseTo(0.4, 3);
});

test("an avatar's bone is taught over its humanoid mapping", () => {
  const cast = taught(mannequin, [
    example(bendingRightElbow(0.2), { 'Head.rx': -0.3 }),
    example(bendingRightElbow(1.5), { 'Head.rx': 0.5, 'Head.rz': 0.2 }),
  ]);
  expect(cast.plan.humanoid).toBeDefined();
  const values = valuesFor(cast, bendingRightElbow(1.5));
  expect(['rx', 'ry', 'rz'].map((axis) => values[`Head.${axis}`])).toEqual(
    [0.5, 0, 0.2].map((x) => expect.closeTo(x, 2)),
  );
});

test('a misspelt joint, and two examples of one pose, are refused at their lines', async () => {
  const open = (poses: string) =>
    loadCast({ mapping: writeScratch('m.yaml', `version: 1\nrules: []\nexamples:\n  poses:\n${poses}`) });
  await expect(open('    - { body: {}, values: { desk_til: 1 } }')).rejects.toThrow(
    /line 5: .*Did you mean "desk_tilt"/,
  );
  await expect(open('    - { body: {}, values: {} }\n    - { body: {}, values: { desk_tilt: 1 } }')).rejects.toThrow(
    /line 6: .*stands as in example 1/,
  );
});

test.for([
  ['bvh/cmu_max_jumping_jacks.bvh', 'bvh/mixamo_freebvh.bvh'],
  ['rosbag/openni_gaurav_user1.bag', 'rosbag/openni_gaurav_user2.bag'],
])("taught the stand's rules from 12 poses of %s, it follows %s", async (clips, context) => {
  const [lesson, trial] = clips.map((clip) => needShared(context, `data/motion/${clip}`));
  const student = await teachStand(lesson);
  const { gain, steps } = await student.tryOn(trial);
  expect(student.worstExample).toBeLessThan(2 * DEGREE);
  expect(gain).toBeGreaterThan(2);
  expect(steps).toBeLessThan(1.5);
});
