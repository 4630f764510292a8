import { vec3 } from 'gl-matrix';
import { afterAll, afterEach, expect, test } from 'vitest';
import { openAvatar } from '../../../src/formats/gltf/avatar.js';
import { openGlbWriter } from '../../../src/formats/gltf/glb-writer.js';
import { openVrmaWriter } from '../../../src/formats/gltf/vrma-writer.js';
import { openCharacter } from '../../../src/formats/open-character.js';
import { createWorldPose, forwardKinematics } from '../../../src/rig/kinematics.js';
import { createPose } from '../../../src/rig/pose.js';
import { buildNormalWeights } from '../../../src/skin/normal-weights.js';
import { skinNormals } from '../../../src/skin/normals.js';
import { skinMatrices } from '../../../src/skin/skinning.js';
import {
  bentPose,
  editGlb,
  largestGap,
  mannequin,
  mannequinVrm,
  readGlb,
  solidKtx2,
  writeMotion,
} from '../../support/gltf.js';
import { needProgram, needShared } from '../../support/needs.js';
import { openAvatarPage, portable } from './browser.js';

let browser;
const start = async (context) =>
  (browser ??= await openAvatarPage(needProgram(context, 'chromium', 'chromium-browser', 'google-chrome')));
afterEach(() => expect(browser?.errors.splice(0) ?? []).toEqual([]));
afterAll(() => browser?.close());

/** A handle to the character's view, in the given pose. */
async function show(context, { rig, looks }, pose) {
  const { page, serve } = await start(context);
  return page.evaluateHandle(
    async (given) => {
      const view = await kit.loadAvatarView(await kit.bytesOf(given.path), given.rig, given.nodes);
      view.setPose(kit.revive(given.pose));
      return view;
    },
    { path: serve(looks.glb), rig, nodes: looks.gltfNodes, pose: portable(pose) },
  );
}

test.for([
  ['the mannequin', () => mannequin],
  ['a VRM with toon materials', () => readGlb(mannequinVrm(1))],
  ['CesiumMan', (context) => openCharacter(needShared(context, 'data/characters/gltf/CesiumMan.glb'))],
])("the shader gives %s the CPU's normals, corrected and plain", async ([, open], context) => {
  const character = await open(context);
  const pose = bentPose(character.rig, 2);
  const view = await show(context, character, pose);
  const { meshes } = await openAvatar(character);
  const [{ mesh, skin }] = meshes;
  const matrices = skinMatrices(new Float64Array(skin.inverseBinds.length), skin, character.rig, pose);
  const [normalWeights] = buildNormalWeights(meshes.map((part) => part.mesh));
  const onCpu = [{ normalWeights }, {}].map((options) =>
    skinNormals(new Float32Array(mesh.normals.length), mesh, matrices, options),
  );
  const onGpu = await view.evaluate((shown) =>
    [true, false].map((on) => {
      shown.setCorrectNormals(on);
      return JSON.stringify(kit.probeNormals(shown.object, shown.object.getObjectByProperty('isSkinnedMesh', true)));
    }),
  );
  expect(largestGap(JSON.parse(onGpu[0]), onCpu[0])).toBeLessThan(1e-3);
  expect(largestGap(JSON.parse(onGpu[1]), onCpu[1])).toBeLessThan(1e-3);
  expect(largestGap(onCpu[0], onCpu[1])).toBeGreaterThan(0.1);
});

test.for([0, 1])(
  'VRM %i stands where the Pose puts it, shows expressions, and its spring bones hang down',
  async (version, context) => {
    const character = await readGlb(mannequinVrm(version));
    const { rig } = character;
    const pose = bentPose(rig, 1, Object.values(character.declaredBones));
    pose.expressions.set('happy', 0.5).set('eyeBlinkRight', 1);
    const view = await show(context, character, pose);
    const seen = await view.evaluate(
      (shown, rest) => {
        for (let step = 0; step < 120; step++) shown.update(1 / 60);
        const named = (name) => shown.object.getObjectByName(name);
        const [hand, antenna, tip] = ['LeftHand', 'Antenna', 'AntennaTip'].map((name) =>
          named(name).getWorldPosition(new kit.THREE.Vector3()).toArray(),
        );
        const face = [...named('Eyes').morphTargetInfluences];
        shown.setPose(kit.revive(rest));
        const found = {
          hand,
          antenna,
          tip,
          face,
          atRest: named('Eyes').morphTargetInfluences,
          shadow: named('Shell').castShadow,
        };
        shown.dispose();
        return found;
      },
      portable(createPose(rig)),
    );
    expect(
      largestGap(
        seen.hand,
        forwardKinematics(createWorldPose(rig), rig, pose).positions[character.declaredBones.leftHand],
      ),
    ).toBeLessThan(1e-5);
    expect(largestGap(vec3.subtract([], seen.tip, seen.antenna), [0, 0, -0.2])).toBeLessThan(0.005);
    expect(seen).toMatchObject({ face: [0.25, 1], atRest: [0, 0], shadow: true });
  },
);

test('a VRM that three-vrm refuses, with textures that need a transcoder, is still shown', async (context) => {
  const bytes = editGlb(mannequinVrm(1), (json, builder) => {
    delete json.extensions.VRMC_vrm.humanoid.humanBones.head;
    json.images.push({ mimeType: 'image/ktx2', bufferView: builder.addView(solidKtx2([200, 0, 0])) });
    json.textures = [{ extensions: { KHR_texture_basisu: { source: 0 } } }];
    json.materials[0].pbrMetallicRoughness.baseColorTexture = { index: 0 };
    for (const list of [json.extensionsUsed, json.extensionsRequired]) list.push('KHR_texture_basisu');
  });
  const character = await readGlb(bytes);
  const view = await show(context, character, createPose(character.rig));
  expect(await view.evaluate((shown) => shown.object.getObjectByName('Shell').material.type)).toBe(
    'MeshStandardMaterial',
  );
});

test.for([
  ['a VRM 1.0', () => readGlb(mannequinVrm(1))],
  ['a real VRM 0.x', (context) => openCharacter(needShared(context, 'data/characters/vrm/cool_loops.vrm'))],
  [
    'a real VRM whose bones are turned at rest',
    (context) => openCharacter(needShared(context, 'data/characters/vrm/human_male.vrm')),
  ],
])('three-vrm plays the .glb and the .vrma of %s as posed', async ([, open], context) => {
  const character = await open(context);
  const { rig, declaredBones: bones } = character;
  const rotations = Object.values(bones);
  const poses = [1, 2, 3].map((seed) => bentPose(rig, seed, rotations));
  poses[1].expressions.set('happy', 0.5);
  const { page, serve } = await start(context);
  const [glb, vrma] = await Promise.all(
    [openGlbWriter, openVrmaWriter].map(async (writer) =>
      serve(await writeMotion(writer, character, poses, { rotations })),
    ),
  );
  const ends = ['head', 'leftHand', 'rightHand', 'leftFoot', 'rightFoot'];
  const played = await page.evaluate(
    async (given) => {
      const results = [];
      for (const own of [true, false]) {
        // three-vrm binds an animation by name, so it needs the export, in which every node has one.
        const gltf = await kit.loadGltf(given.glb);
        const { vrm } = gltf.userData;
        vrm.humanoid.autoUpdateHumanBones = !own;
        const clip = own
          ? gltf.animations.at(-1)
          : kit.VRMA.createVRMAnimationClip((await kit.loadGltf(given.vrma)).userData.vrmAnimations[0], vrm);
        const mixer = new kit.THREE.AnimationMixer(vrm.scene);
        mixer.clipAction(clip).play();
        mixer.setTime(0.1);
        vrm.update(0);
        const places = given.ends.flatMap((bone) =>
          vrm.humanoid.getRawBoneNode(bone).getWorldPosition(new kit.THREE.Vector3()).toArray(),
        );
        results.push({ places, happy: vrm.expressionManager?.getValue('happy') });
      }
      return results;
    },
    { glb, vrma, ends },
  );
  const { positions } = forwardKinematics(createWorldPose(rig), rig, poses[1]);
  const facing = character.format === 'VRM 0.x' ? -1 : 1;
  const wanted = ends.map((bone) => positions[bones[bone]]).flatMap(([x, y, z]) => [facing * y, z, facing * x]);
  for (const { places } of played) expect(largestGap(places, wanted)).toBeLessThan(1e-3);
  if (character.name === 'test') expect(played[1].happy).toBeCloseTo(0.5);
});
