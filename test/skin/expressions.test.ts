import { VRMAnimationLoaderPlugin } from '@pixiv/three-vrm-animation';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { expect, test } from 'vitest';
import { openVrmaWriter } from '../../src/formats/gltf/vrma-writer.js';
import { createPose } from '../../src/rig/pose.js';
import { expressionBinder, vrmWeightsFor, withoutRepeats } from '../../src/skin/expressions.js';
import { mannequin, validatorErrors, writeMotion } from '../support/gltf.js';

const binderOf = (...targetNames) =>
  expressionBinder({
    nodes: [{ mesh: 0 }],
    meshes: [{ extras: { targetNames }, primitives: [{ targets: targetNames }] }],
  });
const face = new Map(
  Object.entries({ jawOpen: 0.35, aa: 0.5, eyeBlinkLeft: 1, eyeBlinkRight: 1, blink: 1, mouthSmileLeft: 0, happy: 1 }),
);

test('a character shows each part of a face once, by ARKit’s shapes where it has them', () => {
  const kept = (...shapes) =>
    ['aa', 'blink', 'happy'].map((name) => withoutRepeats(face, binderOf(...shapes)).get(name));
  expect(kept('Fcl_MTH_A', 'Fcl_EYE_Close')).toEqual([0.5, 1, 1]);
  expect(kept('jawOpen', 'Fcl_EYE_Close')).toEqual([0, 1, 1]);
  // No smile accounts for this "happy", so it was switched on.
  expect(kept('jawOpen', 'eyeBlink_L', 'eyeBlink_R', 'mouthSmileLeft')).toEqual([0, 0, 1]);
});

test('an ARKit shape that moves nothing leaves its part to the preset', () => {
  const meshes = [
    {
      extras: { targetNames: ['jawOpen', 'eyeBlinkLeft'] },
      primitives: [{ targets: [{ POSITION: 0 }, { POSITION: 1 }] }],
    },
  ];
  const accessors = [0, -0.01].map((least) => ({ min: [0, least, 0], max: [0, 0, 0] }));
  const kept = withoutRepeats(face, expressionBinder({ nodes: [{ mesh: 0 }], meshes, accessors }));
  expect([kept.get('aa'), kept.get('blink')]).toEqual([0.5, 0]);
});

test('another program gets ARKit’s names as its VRM spells them', () => {
  const fitted = vrmWeightsFor({ expressions: [{ name: 'JawOpen', binds: [{}] }, { name: 'aa' }, { name: 'blink' }] })(
    face,
  );
  expect(Object.fromEntries(fitted)).toMatchObject({ JawOpen: 0.35, aa: 0, blink: 1 });
  expect(vrmWeightsFor(undefined)(face)).toEqual(face);
});

test('three-vrm reads the gaze of a VRM animation', async () => {
  const gazes = [{ lookLeft: 0.4 }, { lookRight: 0.2, lookUp: 0.4 }];
  const poses = gazes.map((gaze) => ({ ...createPose(mannequin.rig), expressions: new Map(Object.entries(gaze)) }));
  const bytes = await writeMotion(openVrmaWriter, mannequin, poses);
  expect(await validatorErrors(bytes)).toEqual([]);
  const loader = new GLTFLoader().register((parser) => new VRMAnimationLoaderPlugin(parser));
  const { values } = (await loader.parseAsync(bytes.buffer, '')).userData.vrmAnimations[0].lookAtTrack;
  // The avatar faces +z, with its left along +x.
  const [left, up] = [0, 4].map((at) =>
    new THREE.Vector3(0, 0, 1).applyQuaternion(new THREE.Quaternion().fromArray(values, at)),
  );
  expect([left.x, left.y, up.y]).toEqual([expect.closeTo(0.5), expect.closeTo(0), expect.closeTo(0.5)]);
  expect(up.x).toBeLessThan(-0.2);
});
