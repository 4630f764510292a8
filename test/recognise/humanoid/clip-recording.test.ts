import { quat, vec3 } from 'gl-matrix';
import { expect, test } from 'vitest';
import { poseFigure } from '../../../src/body/figure.js';
import { JOINT, MAIN_JOINT_COUNT } from '../../../src/body/joints.js';
import { recordingFromClip } from '../../../src/recognise/humanoid/clip-recording.js';
import { newQuat, rotationBetween } from '../../../src/math/rotations.js';
import { createPose } from '../../../src/rig/pose.js';
import { childrenOf } from '../../../src/rig/rig.js';
import { degreesBetween } from '../../support/retargeting.js';
import { dogRig, genesisRig, plainRig, poseOf, reshape, turn, worldOf } from '../../support/rigs.js';

async function read(rig, poses) {
  const keys = () => poses.map((pose, frame) => ({ time: frame / 30, pose }));
  const clip = { rig, frameCount: poses.length, duration: (poses.length - 1) / 30, keys };
  const recording = await recordingFromClip(clip, { name: 'clip', format: 'test' });
  const bodies = [];
  for await (const frame of recording.frames()) bodies.push(frame.bodies[0]);
  return { recording, bodies };
}

function expectAlike(body, expected, metres = 1e-6, degrees = 1e-4) {
  for (let joint = 0; joint < MAIN_JOINT_COUNT; joint++) {
    expect(vec3.distance(body.joints[joint].position, expected.joints[joint].position)).toBeLessThan(metres);
    expect(degreesBetween(body.joints[joint].rotation, expected.joints[joint].rotation), `joint ${joint}`).toBeLessThan(
      degrees,
    );
  }
}

/** The same motion on a Rig whose rest rotations are all zero and whose bones all lie along +x. */
function alongX(rig, poses) {
  const { positions } = worldOf(rig);
  const frames = childrenOf(rig).map(([child], node) => {
    const bone = child === undefined ? [1, 0, 0] : vec3.subtract([0, 0, 0], positions[child], positions[node]);
    const along = rig.names[node].endsWith('Hand') ? [0, Math.sign(bone[1]), 0] : vec3.normalize(bone, bone);
    return quat.multiply(newQuat(), rotationBetween(newQuat(), [1, 0, 0], along), turn('x', 90 * node));
  });
  const framed = reshape(rig, undefined, (node) => frames[node]);
  const moved = poses.map((pose) => {
    const out = createPose(framed);
    rig.names.forEach((_, node) => {
      const above = quat.conjugate(newQuat(), frames[rig.parents[node]] ?? newQuat());
      const local = quat.multiply(above, above, pose.rotations.subarray(node * 4));
      out.rotations.set(quat.multiply(local, local, frames[node]), node * 4);
    });
    return out;
  });
  return [{ ...framed, restRotations: rig.restRotations }, moved];
}

const rig = plainRig();
const raised = { LeftArm: turn('x', 40), RightForeArm: turn('z', 70), Head: turn('z', 20), RightUpLeg: turn('y', -30) };
const expected = poseFigure({
  left_shoulder: raised.LeftArm,
  right_elbow: raised.RightForeArm,
  head: raised.Head,
  right_hip: raised.RightUpLeg,
});

test.each([
  ['metres', 1, turn('x', 0), '+Z up, facing +X at the start'],
  ['centimetres', 100, turn('x', -90), '+Y up, facing +X at the start'],
  ['inches', 1 / 0.0254, turn('z', 180), '+Z up, facing -X at the start'],
  ['millimetres', 1000, turn('y', 90), '+X up, facing -Z at the start'],
])('a clip in %s comes out in metres, upright and facing forward', async (units, scale, axes, description) => {
  const inFile = (pose) => {
    pose.translations.set(vec3.transformQuat([0, 0, 0], pose.translations, axes));
    pose.rotations.set(axes);
    pose.translations.forEach((value, at) => (pose.translations[at] = value * scale));
    return pose;
  };
  const rest = inFile(createPose(rig));
  const file = { ...rig, restTranslations: rest.translations, restRotations: rest.rotations };
  const { recording, bodies } = await read(file, [inFile(poseOf(rig, raised))]);
  expect(recording.assumed).toMatchObject({ units, axes: description });
  expectAlike(bodies[0], expected);
});

test('a rig that rests with its arms down gives the same Body as one in T-pose', async () => {
  const down = reshape(rig, poseOf(rig, { LeftArm: turn('x', -90), RightArm: turn('x', 90) }));
  const pose = poseOf(down, {
    ...raised,
    LeftArm: turn('x', 130),
    RightArm: turn('x', -90),
    RightForeArm: turn('y', -70),
  });
  expectAlike((await read(down, [pose])).bodies[0], expected);
});

test('someone who lies on the floor throughout is not stood up', async () => {
  const lying = poseOf(rig, { Hips: turn('y', -90) });
  lying.translations.set([0, 0, 0.1]);
  const [{ joints }] = (await read(rig, [lying, lying])).bodies;
  expect(joints[JOINT.head].position[2]).toBeCloseTo(0.1);
});

test('someone who crawls throughout is not stood up along their path', async () => {
  const poses = Array.from({ length: 12 }, (_, frame) => {
    const pose = poseOf(rig, { Hips: turn('y', 90) });
    pose.translations.set([0.8 + 0.25 * frame, 0, 0.1]);
    return pose;
  });
  const [framed, moved] = alongX(rig, poses);
  moved.forEach(({ translations }, frame) => translations.set(poses[frame].translations.subarray(0, 3)));
  const [{ joints }] = (await read(framed, moved)).bodies;
  expect(joints[JOINT.head].position[2]).toBeLessThan(0.3);
});

test('where neither names nor the rest pose tell left from right, the motion does', async () => {
  const pose = poseOf(rig, { ...raised, LeftLeg: turn('y', 50), RightLeg: turn('y', 30) });
  const [framed, moved] = alongX(rig, [pose, pose]);
  const unnamed = { ...framed, names: framed.names.map((_, node) => `joint${node}`) };
  expectAlike((await read(unnamed, moved)).bodies[0], (await read(framed, moved)).bodies[0], 1e-6, 180);
});

test('a clip that was captured far from the origin, and has no floor, starts on the origin', async () => {
  const pose = poseOf(rig, raised);
  pose.translations.set([30, -7, 0]);
  expectAlike((await read(rig, [pose])).bodies[0], expected);
});

test('where every bone rests along one axis, the T-pose is recovered from the motion', async () => {
  const poses = Array.from({ length: 40 }, (_, frame) => {
    const swing = Math.sin((frame / 20) * Math.PI);
    const [left, right] = [Math.max(0, swing), Math.max(0, -swing)];
    return poseOf(rig, {
      LeftArm: turn('x', -70),
      RightArm: turn('x', 70),
      LeftForeArm: turn('z', -60 * right),
      RightForeArm: turn('z', 60 * left),

      LeftUpLeg: turn('y', -50 * left),
      LeftLeg: turn('y', 80 * left),
      RightUpLeg: turn('y', -50 * right),
      RightLeg: turn('y', 80 * right),
    });
  });
  const [plain, odd] = [await read(rig, poses), await read(...alongX(rig, poses))];
  expect(odd.recording.assumed['reference pose']).toBe('recovered from the motion');
  odd.bodies.forEach((body, frame) => expectAlike(body, plain.bodies[frame], 0.005, 2));
});

test('a twist bone gives its twist to its segment', async () => {
  const genesis = genesisRig();
  const [{ joints }] = (await read(genesis, [poseOf(genesis, { lShldrTwist: turn('y', 50) })])).bodies;
  expect(degreesBetween(joints[JOINT.left_shoulder].rotation, turn('y', 50))).toBeLessThan(1e-4);
});

test('a dog is refused, even if its rest pose hides its four legs', async () => {
  const dog = dogRig();
  await expect(read(dog, [createPose(dog)])).rejects.toThrow(
    'clip: its skeleton is not human: it stands on four legs.',
  );
  await expect(read(...alongX(dog, [createPose(dog)]))).rejects.toThrow(/not human: it .* on four legs/);
});

test('fingers and expressions reach the Body, and joints with no place in it are listed', async () => {
  const genesis = genesisRig();
  const pose = poseOf(genesis, { lIndex2: turn('x', -60) });
  pose.expressions.set('happy', 0.5);
  const { recording, bodies } = await read(genesis, [pose]);
  expect(degreesBetween(bodies[0].joints[JOINT.left_index_2].rotation, turn('x', -60))).toBeLessThan(1e-4);
  expect(bodies[0].expressions.get('happy')).toBe(0.5);
  expect(recording.unusedJoints).toEqual(['lowerJaw', 'lPectoral', 'rPectoral', 'lBigToe', 'rBigToe']);
});
