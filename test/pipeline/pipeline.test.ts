import fc from 'fast-check';
import { quat, vec3 } from 'gl-matrix';
import { describe, expect, test } from 'vitest';
import type { Body, Frame } from '../../src/body/body.js';
import { JOINT, MAIN_JOINT_COUNT } from '../../src/body/joints.js';
import { moveBody } from '../../src/tracking/placement.js';
import { swapSides } from '../../src/body/sides.js';
import { newQuat } from '../../src/math/rotations.js';
import { DEGREE } from '../../src/math/scalars.js';
import type { Pose } from '../../src/rig/pose.js';
import { loadCast } from '../../src/stage/cast.js';
import { Pipeline } from '../../src/pipeline/pipeline.js';
import { needShared } from '../support/needs.js';
import {
  bendingRightElbow as bent,
  elbowsCast,
  framesOf,
  largestStep,
  needBag,
  perform,
  person,
  readFrames,
  REAL_BAGS,
  turn,
  withoutRotations,
} from '../support/performing.js';

const AT_EASE_ELBOW = 15 * DEGREE;
const stand = await loadCast();

describe('following', () => {
  test('A keeps control when B comes first in a later frame', async () => {
    const frames = framesOf(5, 30, (time) => (time === 0 ? [bent(1, 'A')] : [bent(2, 'B', [0, 1]), bent(1, 'A')]));
    for (const value of perform(await elbowsCast(), frames).columns.right) expect(value).toBeCloseTo(1, 6);
  });

  test('a bystander does not take over during a short loss, but does after a long one', async () => {
    const frames = framesOf(9, 30, (time) => [
      ...(time < 1 || (time > 2 && time < 4) ? [bent(1, 'A')] : []),
      bent(2, 'B', [0, 0.4]),
    ]);
    const { right } = perform(await elbowsCast(), frames).columns;
    expect(Math.max(...right.slice(0, 6 * 30))).toBeCloseTo(1, 6);
    expect(right.at(-1)).toBeCloseTo(2, 6);
  });

  test('the performer can be named', async () => {
    const { right } = perform(
      await elbowsCast(),
      framesOf(0, 30, () => [bent(1, 'A'), bent(2, 'B')]),
      { performer: 'B' },
    ).columns;
    expect(right[0]).toBeCloseTo(2, 6);
  });

  test('six performers get a copy each, and keep it whatever their order', async () => {
    const ids = ['a', 'b', 'c', 'd', 'e', 'f', 'g'];
    const frames = framesOf(1, 30, (time) => {
      const bodies = ids.map((id, index) => bent(0.3 * index, id, [0, index]));
      return time === 0 ? bodies : bodies.reverse();
    });
    const { performers } = perform(await elbowsCast(), frames, { performers: 6 }).pipeline;
    expect(performers.map(({ id, pose, body }) => [id, pose.values[1], body.joints[0].position[1]])).toEqual(
      ids.slice(0, 6).map((id, index) => [id, expect.closeTo(0.3 * index, 6), expect.closeTo(index, 6)]),
    );
  });

  test('someone who leaves is held, eased to rest, and resumed under a new id with their calibration and no jump', async () => {
    const frames = framesOf(7, 30, (time) => (time < 2 ? [bent(2, '1')] : time < 5 ? [] : [bent(2.5, '7', [1, 0])]));
    const { columns, tracking, pipeline } = perform(await elbowsCast(), frames.slice(0, 5 * 30 + 2));
    expect(columns.right[2.3 * 30]).toBeCloseTo(2, 6);
    expect([tracking[4.5 * 30], columns.right[4.5 * 30]]).toEqual(['lost', expect.closeTo(AT_EASE_ELBOW, 6)]);
    expect(pipeline.performers[0]).toMatchObject({ id: '7', tracking: 'tracked', calibration: { state: 'done' } });
    const { right } = perform(await elbowsCast(), frames).columns;
    expect(right.at(-1)).toBeCloseTo(2.5, 6);
    expect(largestStep(right)).toBeLessThan(0.15);
    expect(largestStep(perform(stand, frames).columns.x)).toBeLessThan(0.08);
  });

  test('an unsure joint is held briefly and then eased to rest, while the others follow', async () => {
    const frames = framesOf(4, 30, (time) => {
      const body = withoutRotations(
        person({ right_elbow: turn([0, 0, 1], time < 1 ? 2 : 3), left_elbow: turn([0, 0, 1], -time / 2) }),
      );
      if (time >= 1) body.joints[JOINT.right_wrist].confidence = body.joints[JOINT.right_hand].confidence = 0.1;
      return [body];
    });
    const { left, right } = perform(await elbowsCast(), frames).columns;
    expect(right[39]).toBeCloseTo(2, 2);
    expect(right.at(-1)).toBeCloseTo(AT_EASE_ELBOW, 2);
    expect(largestStep(right)).toBeLessThan(0.12);
    expect(left.at(-1)).toBeCloseTo(2, 1);
  });

  test('one frame with left and right swapped does not turn the character, and a quick real turn does', () => {
    // The stand takes a few steps to come round.
    const frames = framesOf(3, 30, (time) => [
      withoutRotations(person({ pelvis: turn([0, 0, 1], Math.PI * Math.min(1, Math.max(0, 3 * (time - 1)))) })),
    ]);
    swapSides(frames[15].bodies[0]);
    const { heading } = perform(stand, frames).columns;
    expect(Math.max(...heading.slice(0, 30).map(Math.abs))).toBeLessThan(1e-6);
    expect(heading.at(-1)).toBeCloseTo(Math.PI, 1);
  });

  test('mirror mode both reflects and relabels', async () => {
    const frames = framesOf(0, 30, () => [bent(2, '1', [0, 1])]);
    const { columns, pipeline } = perform(await elbowsCast(), frames, { kind: 'clip', mirror: true });
    expect([columns.left[0], columns.right[0]]).toEqual([expect.closeTo(2, 6), expect.closeTo(AT_EASE_ELBOW, 6)]);
    expect([...pipeline.performers[0].body.joints[JOINT.left_hip].position]).toEqual(
      [0, -0.9, 0.94].map((value) => expect.closeTo(value, 6)),
    );
  });

  test.for(REAL_BAGS)(
    "in %s NITE's ghost is noticed between 11 s and 13.5 s, and no joint jumps",
    async (bag, context) => {
      const { columns, tracking } = perform(stand, await readFrames(needBag(context, bag)));
      const lost = tracking.indexOf('lost');
      expect(columns.time[lost]).toBeGreaterThan(11);
      expect(columns.time[lost]).toBeLessThan(13.5);
      expect(new Set(tracking.slice(lost))).toEqual(new Set(['lost']));
      for (const { name } of stand.character.rig.joints) {
        // A leg may be in the middle of a step, and stays where that lands.
        const isLeg = /knee|hip/.test(name);
        expect(largestStep(columns[name].slice(lost - 1)), name).toBeLessThan(isLeg ? 0.25 : 0.1);
        expect(Math.abs(columns[name].at(-1)!), name).toBeLessThan(isLeg ? 0.2 : 0.05);
      }
    },
  );

  test('identical frames from another source are just a still pose', () => {
    expect(
      new Set(
        perform(
          stand,
          framesOf(5, 30, () => [bent(1)]),
        ).tracking,
      ),
    ).toEqual(new Set(['tracked']));
  });
});

describe('calibration', () => {
  const camera = quat.multiply(newQuat(), turn([0, 1, 0], 20 * DEGREE), turn([0, 0, 1], 0.8));
  const seenAskew = (body: Body) => {
    moveBody(body, camera, [-2.5, 0.3, -1.2]);
    return [body];
  };

  test("finds the floor, the camera's tilt, the facing and the limbs' lengths from someone who stands", () => {
    const walked = (time: number) => Math.min(2, Math.max(0, time - 3));
    const { pipeline, columns } = perform(
      stand,
      framesOf(8, 30, (time) => seenAskew(person({}, '1', [walked(time), 0]))),
    );
    const [{ body, calibration }] = pipeline.performers;
    expect(pipeline.tilt).toBeCloseTo(20 * DEGREE, 4);
    expect(calibration).toEqual({ state: 'done', arm: expect.closeTo(0.55, 4), leg: expect.closeTo(0.86, 4) });
    expect(vec3.distance(body.joints[JOINT.left_ankle].position, [2, 0.1, 0.08])).toBeLessThan(1e-3);
    expect(columns.mast_lean.at(-1)).toBeCloseTo(0, 3);
    expect(largestStep(columns.mast_lean)).toBeLessThan(0.05);
  });

  test('is not needed for the floor to recover from a first frame with the feet in the air', () => {
    const frames = framesOf(3, 30, (time) => [person({}, '1', [0.5 * time, 0])]);
    moveBody(frames[0].bodies[0], newQuat(), [0, 0, 0.8]);
    const [{ body }] = perform(stand, frames).pipeline.performers;
    expect(body.joints[JOINT.left_ankle].position[2]).toBeCloseTo(0.08, 2);
  });

  test('never shifts an angle rule', async () => {
    for (const value of perform(
      await elbowsCast(),
      framesOf(4, 30, () => seenAskew(bent(0.5))),
    ).columns.right)
      expect(value).toBeCloseTo(0.5, 6);
  });

  test('waits while the performer walks, and starts again on request', () => {
    expect(
      perform(
        stand,
        framesOf(4, 30, (time) => [person({}, '1', [0.5 * time, 0])]),
      ).pipeline.performers[0].calibration.state,
    ).toBe('waiting');
    const { pipeline } = perform(
      stand,
      framesOf(2, 30, () => [person()]),
    );
    pipeline.recalibrate();
    expect(pipeline.performers[0].calibration).toEqual({ state: 'waiting', progress: 0 });
    for (const frame of framesOf(2, 30, () => seenAskew(person()))) pipeline.process(frame);
    expect(pipeline.tilt).toBeCloseTo(20 * DEGREE, 4);
  });

  test("does not take a tracker's calibration pose for the neutral one", () => {
    const armsOut = { left_shoulder: newQuat(), right_shoulder: newQuat() };
    const { columns } = perform(
      stand,
      framesOf(6, 30, (time) => [person(time < 3 ? armsOut : {})]),
    );
    for (const { name } of stand.character.rig.joints) expect(Math.abs(columns[name].at(-1)!), name).toBeLessThan(0.01);
  });
});

describe('bad frames', () => {
  test('when time runs backwards the filters restart, and the calibration is kept', async () => {
    const frames = [...framesOf(2, 30, () => [bent(0.5)]), { time: 0, bodies: [bent(2.5)] }];
    const { columns, pipeline } = perform(await elbowsCast(), frames);
    expect(columns.right.at(-1)).toBeCloseTo(2.5, 9);
    expect(pipeline.performers[0].calibration.state).toBe('done');
  });

  const absurd = fc.constantFrom(NaN, Infinity, -Infinity, 1e300, -1e9, 9999, 0, 1e-300);
  const damage = fc.array(fc.tuple(fc.nat(MAIN_JOINT_COUNT - 1), fc.nat(6), absurd), { maxLength: 30 });
  const damagedFrames = fc
    .array(fc.tuple(fc.oneof(fc.double({ min: 0, max: 1, noNaN: true }), absurd), damage), { maxLength: 12 })
    .map((steps) =>
      steps.map(([time, faults]) => {
        const body = person();
        for (const [index, part, value] of faults)
          (part < 3 ? body.joints[index].position : body.joints[index].rotation)[part % 4] = value;
        return { time, bodies: [body] };
      }),
    );

  test.for([
    ['rules', 'stand'],
    ['the retargeter', 'mannequin'],
    ['the solver', 'data/characters/urdf/unitree/g1_29dof_rev_1_0.urdf'],
  ])(
    'whatever times and coordinates arrive, the poses of %s stay finite and within limits, and recover',
    async ([, name], context) => {
      const cast = await loadCast({ character: name.includes('/') ? needShared(context, name) : name });
      const { rig } = cast.character;
      // The stand's front leg follows the elbow once the hand is raised.
      const good = framesOf(3, 15, () => [bent(name === 'stand' ? 2 : 1)]);
      const lastPose = (frames: Frame[], raw: boolean) => {
        const pipeline = new Pipeline(cast, { kind: 'tracker', raw });
        for (const frame of frames) {
          const [{ pose }] = pipeline.process(frame);
          const { values, rotations, translations, rootPosition, rootRotation } = pose;
          expect(
            [...values, ...rotations, ...translations, ...rootPosition, ...rootRotation].every(Number.isFinite),
          ).toBe(true);
          expect(
            rig.joints.filter(({ lower, upper }, index) => values[index] < lower || values[index] > upper),
          ).toEqual([]);
        }
        return pipeline.performers[0].pose;
      };
      const elbowOf = ({ values, rotations }: Pose) => {
        const joint = rig.joints.findIndex(({ name }) => ['front_knee', 'right_elbow_joint'].includes(name));
        const bone = 4 * (cast.plan.humanoid?.bones.rightLowerArm ?? NaN);
        return joint >= 0 ? values[joint] : 2 * Math.acos(Math.abs(rotations[bone + 3]));
      };
      fc.assert(
        fc.property(damagedFrames, fc.boolean(), (frames, raw) => {
          expect(elbowOf(lastPose([...frames, ...good], raw))).toBeCloseTo(elbowOf(lastPose(good, raw)), 1);
        }),
        { numRuns: 40 },
      );
    },
  );

  test('a tracker that gives new ids in every frame does not take the stage from the performer', async () => {
    let next = 0;
    const frames = framesOf(1, 30, () => [bent(1, 'A'), ...Array.from({ length: 31 }, () => bent(2, `${next++}`))]);
    for (const value of perform(await elbowsCast(), frames).columns.right) expect(value).toBeCloseTo(1, 6);
  });
});
