import { quat, vec3 } from 'gl-matrix';
import { describe, expect, test } from 'vitest';
import { AT_EASE, poseFigure } from '../../../src/body/figure.js';
import { JOINT } from '../../../src/body/joints.js';
import { newQuat, twistAngle } from '../../../src/math/rotations.js';
import { DEGREE } from '../../../src/math/scalars.js';
import { angleBetween } from '../../../src/math/vectors.js';
import { mannequinVrm, readGlb } from '../../support/gltf.js';
import { degreesBetween, perform, planFor } from '../../support/retargeting.js';
import {
  animeRig,
  bipedRig,
  characterOf,
  dogRig,
  genesisRig,
  oddFrame,
  plainRig,
  poseOf,
  reshape,
  turn,
  unnamed,
  unrealRig,
  worldOf,
} from '../../support/rigs.js';

const both = (a, b) => quat.multiply(newQuat(), a, b);
const POSTURE = {
  torso: turn('y', 15),
  chest: turn('z', 20),
  head: turn('z', -30),
  left_collar: turn('x', 10),
  left_shoulder: both(turn('x', 50), turn('y', -60)),
  left_elbow: turn('z', -80),
  right_shoulder: turn('x', 70),
  right_wrist: turn('y', 70),
  left_hip: both(turn('y', -70), turn('z', 30)),
  left_knee: turn('y', 60),
};
const BODY = poseFigure(POSTURE);
const once = (rig, body = BODY, section = {}) => perform(characterOf(rig), [body], { section })[0];
const between = (from, to) => vec3.subtract([0, 0, 0], to, from);

function expectSamePlaces(a, b) {
  a.world.positions.forEach((position, node) =>
    expect(vec3.distance(position, b.world.positions[node])).toBeLessThan(1e-6),
  );
}

test.each([
  ['Mixamo', plainRig],
  ['Genesis', genesisRig],
  ['Unreal', unrealRig],
  ['Biped', bipedRig],
  ['MMD', animeRig],
])("a %s skeleton's limbs point as the performer's do, and its hands and head turn as theirs", (_style, build) => {
  const { at, rotation } = once(build());
  for (const side of ['left', 'right']) {
    for (const [joint, from, to] of [
      ['shoulder', 'UpperArm', 'LowerArm'],
      ['elbow', 'LowerArm', 'Hand'],
      ['hip', 'UpperLeg', 'LowerLeg'],
      ['knee', 'LowerLeg', 'Foot'],
    ]) {
      const [start, end] = BODY.joints.slice(JOINT[`${side}_${joint}`]);
      const error = angleBetween(between(at(side + from), at(side + to)), between(start.position, end.position));
      expect(error / DEGREE).toBeLessThan(1);
    }
    expect(degreesBetween(rotation(`${side}Hand`), BODY.joints[JOINT[`${side}_wrist`]].rotation)).toBeLessThan(5);
  }
  expect(degreesBetween(rotation('head'), BODY.joints[JOINT.head].rotation)).toBeLessThan(1e-6);
});

test('characters of one shape take the same world pose, whatever their bone axes, rest pose and units', () => {
  const rig = plainRig();
  const armsDown = poseOf(rig, { LeftArm: turn('x', -80), RightArm: turn('x', 80) });
  const inCentimetres = {
    ...rig,
    restTranslations: rig.restTranslations.map((x) => x * 100),
    basis: { ...rig.basis, scale: 0.01 },
  };
  for (const other of [reshape(rig, undefined, oddFrame), reshape(unnamed(rig), armsDown, oddFrame), inCentimetres]) {
    expectSamePlaces(once(other), once(rig));
  }
});

test('one avatar takes the same world pose as VRM 0 and as VRM 1', async () => {
  const [old, modern] = await Promise.all(
    [0, 1].map(async (version) => perform(await readGlb(mannequinVrm(version)), [BODY])[0]),
  );
  for (const bone of ['head', 'leftHand', 'rightHand', 'leftFoot', 'rightFoot']) {
    expect(vec3.distance(old.at(bone), modern.at(bone))).toBeLessThan(1e-5);
  }
});

test('while a rigid pose turns from 170° to 190°, the hips turn smoothly, and the rest hardly moves', () => {
  const bodies = Array.from({ length: 21 }, (_, step) => poseFigure({ ...POSTURE, pelvis: turn('z', 170 + step) }));
  const frames = perform(characterOf(plainRig()), bodies);
  frames.slice(1).forEach(({ pose, local, at }, before) => {
    expect(quat.dot(local('Hips'), frames[before].local('Hips'))).toBeCloseTo(Math.cos(DEGREE / 2), 8);
    expect(vec3.distance(at('Hips'), frames[before].at('Hips'))).toBeLessThan(0.003);
    pose.rotations
      .slice(4)
      .forEach((value, index) => expect(value).toBeCloseTo(frames[0].pose.rotations[index + 4], 1));
  });
});

describe('the spine', () => {
  const SPINE = ['spine_01', 'spine_02', 'spine_03', 'spine_04', 'spine_05'];

  test('keeps its own curve while the performer stands at rest', () => {
    const rig = unrealRig();
    const { at } = once(rig, poseFigure(AT_EASE));
    for (const name of [...SPINE, 'head']) {
      expect(vec3.distance(at(name), worldOf(rig).positions[rig.names.indexOf(name)])).toBeLessThan(1e-9);
    }
  });

  test('spreads a bend over all its bones', () => {
    const { local, rotation } = once(unrealRig(), poseFigure({ torso: turn('y', 30), chest: turn('y', 30) }));
    for (const name of SPINE) {
      expect(twistAngle(local(name), [0, 1, 0]) / DEGREE).toSatisfy((bend) => bend > 4 && bend < 22);
    }
    expect(degreesBetween(rotation('spine_05'), turn('y', 60))).toBeLessThan(1e-6);
  });
});

describe.each(['left_wrist', 'left_elbow'])('a palm that rolls 200° at the %s', (joint) => {
  const bodies = Array.from({ length: 41 }, (_, step) => poseFigure({ [joint]: turn('y', -5 * step) }));

  test.each([
    ['a forearm with no twist bones', plainRig, { LeftForeArm: 1 / 2 }],
    ['twist bones in the chain', genesisRig, { lForearmBend: 0, lForearmTwist: 1 }],
    ['twist bones beside it', unrealRig, { lowerarm_l: 0, lowerarm_twist_02_l: 1 / 3, lowerarm_twist_01_l: 2 / 3 }],
    ['twist bones that hang from the upper arm', bipedRig, { 'Bip01 L ForeTwist': 0, 'Bip01 L ForeTwist1': 1 / 2 }],
  ])('is shared along %s, up to a half turn, and the elbow stays', (_kind, build, shares) => {
    const frames = perform(characterOf(build()), bodies);
    frames.forEach(({ at, rotation }, step) => {
      for (const [name, share] of Object.entries(shares)) {
        expect(degreesBetween(rotation(name), turn('y', -share * Math.min(5 * step, 180)))).toBeLessThan(0.01);
      }
      expect(
        degreesBetween(rotation('leftHand'), both(turn('y', -5 * step), frames[0].rotation('leftHand'))),
      ).toBeLessThan(0.01);
      expect(vec3.distance(at('leftLowerArm'), frames[0].at('leftLowerArm'))).toBeLessThan(1e-9);
    });
  });
});

test("an upper arm's twist goes to its twist bone, and spares the shoulder", () => {
  const body = poseFigure({ left_shoulder: turn('y', 80) });
  expect(degreesBetween(once(genesisRig(), body).rotation('lShldrBend'), turn('y', 0))).toBeLessThan(0.01);
  expect(degreesBetween(once(genesisRig(), body).rotation('lShldrTwist'), turn('y', 80))).toBeLessThan(0.01);
  expect(degreesBetween(once(unrealRig(), body).rotation('upperarm_twist_01_l'), turn('y', 20))).toBeLessThan(0.01);
});

test('a finger curls when it is seen, and otherwise rests', () => {
  const body = poseFigure();
  Object.assign(body.joints[JOINT.left_index_1], { rotation: turn('x', -70), confidence: 1 });
  const [curled, lost] = perform(characterOf(plainRig()), [body, poseFigure()]);
  expect(degreesBetween(curled.rotation('LeftHandIndex3'), turn('x', -70))).toBeLessThan(1e-6);
  expect(degreesBetween(lost.local('LeftHandIndex1'), newQuat())).toBe(0);
});

describe('the humanoid section', () => {
  const plan =
    (section, rig = plainRig()) =>
    () =>
      planFor(characterOf(rig), section);

  test('can name a joint for a bone, or leave a bone at rest', () => {
    const { local, rotation } = once(unrealRig(), BODY, { bones: { head: 'neck_02', leftShoulder: null } });
    expect(degreesBetween(rotation('neck_02'), BODY.joints[JOINT.head].rotation)).toBeLessThan(1e-6);
    expect(degreesBetween(local('clavicle_l'), newQuat())).toBe(0);
    expect(degreesBetween(rotation('upperarm_l'), BODY.joints[JOINT.left_shoulder].rotation)).toBeLessThan(1e-6);
  });

  test('can keep the hips over the origin', () => {
    expect(
      once(plainRig(), poseFigure({}, [2, 1, 0.94]), { travel: false })
        .at('Hips')
        .slice(0, 2),
    ).toEqual([0, 0]);
  });

  test('is refused with the cause', () => {
    expect(plan({ bones: { head: 'Haed' } })).toThrow(/humanoid.bones.head: .* no joint "Haed". Did you mean "Head"/);
    expect(plan({ bones: { neck: 'Head', head: 'Head' } })).toThrow(/"Head" is already the neck/);
    expect(plan({ bones: { leftUpperArm: 'LeftHand', leftLowerArm: 'LeftArm', leftHand: 'Head' } })).toThrow(
      /"LeftArm" does not hang from "LeftHand"/,
    );
    expect(plan({ bones: { leftToes: 'Head' } })).toThrow(/"Head" cannot be the leftToes. Name a joint below the foot/);
    expect(plan({}, dogRig())).toThrow(/not a humanoid: it stands on four legs/);
  });
});
