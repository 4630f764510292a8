import { quat } from 'gl-matrix';
import validator from 'gltf-validator';
import * as THREE from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { memorySource } from '../../src/formats/bytes.js';
import { AssetBuilder } from '../../src/formats/gltf/builder.js';
import { readGltfCharacter } from '../../src/formats/gltf/character.js';
import { decodeGlb, encodeGlb } from '../../src/formats/gltf/container.js';
import { openCharacter } from '../../src/formats/open-character.js';
import { createPose } from '../../src/rig/pose.js';
import { oldBoneName } from '../../src/skin/vrm-names.js';

export const mannequin = await openCharacter('mannequin');

export const readGlb = (bytes: Uint8Array) => readGltfCharacter(memorySource('test.glb', bytes), 'test.glb');

export const jsonOf = (bytes: Uint8Array) => decodeGlb(bytes, 'test.glb').json;

/** A GLB as `change` leaves it. */
export function editGlb(bytes: Uint8Array, change) {
  const builder = new AssetBuilder(decodeGlb(bytes, 'test.glb'));
  change(builder.json, builder);
  return encodeGlb(builder.finish());
}

/** Puts a new top node over a glTF's scene. */
export function wrapScene(json, node) {
  json.scenes[0].nodes = [json.nodes.push({ name: 'Top', children: json.scenes[0].nodes, ...node }) - 1];
}

/** The mannequin as a VRM, with a half-strength "happy", toon materials, and a limp antenna that points to its left. */
export function mannequinVrm(version: 0 | 1) {
  return editGlb(mannequin.looks.glb, (json) => {
    const bones = Object.entries(mannequin.declaredBones);
    const eyes = json.nodes.findIndex((node) => node.name === 'Eyes');
    const antenna =
      json.nodes.push({ name: 'Antenna', translation: [0.1, 0.2, 0], children: [json.nodes.length + 1] }) - 1;
    json.nodes.push({ name: 'AntennaTip', translation: [0.2, 0, 0] });
    json.nodes[mannequin.declaredBones.head].children.push(antenna);
    if (version === 0) {
      wrapScene(json, { rotation: [0, 1, 0, 0] });
      const binds = [{ mesh: json.nodes[eyes].mesh, index: 0, weight: 50 }];
      const limp = {
        bones: [antenna],
        stiffiness: 0,
        gravityPower: 1,
        gravityDir: { x: 0, y: -1, z: 0 },
        dragForce: 0.5,
      };
      json.extensions = {
        VRM: {
          meta: {},
          humanoid: { humanBones: bones.map(([bone, node]) => ({ bone: oldBoneName(bone), node })) },
          blendShapeMaster: { blendShapeGroups: [{ name: 'Smile', presetName: 'joy', binds }] },
          secondaryAnimation: { boneGroups: [limp], colliderGroups: [] },
        },
      };
    } else {
      const joints = [antenna, antenna + 1].map((node) => ({ node, stiffness: 0, gravityPower: 1, dragForce: 0.5 }));
      json.extensions = {
        VRMC_vrm: {
          specVersion: '1.0',
          meta: { name: 'Mannequin', authors: ['Standin'], licenseUrl: 'https://vrm.dev/licenses/1.0/' },
          humanoid: { humanBones: Object.fromEntries(bones.map(([bone, node]) => [bone, { node }])) },
          expressions: { preset: { happy: { morphTargetBinds: [{ node: eyes, index: 0, weight: 0.5 }] } } },
        },
        VRMC_springBone: { specVersion: '1.0', springs: [{ joints }] },
      };
      for (const material of json.materials) material.extensions = { VRMC_materials_mtoon: { specVersion: '1.0' } };
      json.extensionsUsed.push('VRMC_materials_mtoon');
    }
    json.extensionsUsed.push(...Object.keys(json.extensions));
  });
}

/** gltf-validator's errors, as their codes and places. */
/** A KTX2 texture of 4 by 4 pixels: one UASTC block, in the mode for a single colour. */
export function solidKtx2([red, green, blue]: number[]) {
  const block = Buffer.alloc(16);
  block.writeBigUInt64LE(0x17n | (BigInt(Buffer.from([red, green, blue, 255]).readUInt32LE()) << 5n));
  const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
  const descriptor = words(44, 0, 0x280002, 0x0201a6, 0x0303, 16, 0, 0x7f0000, 0, 0, 0xffffffff);
  const header = words(0, 1, 4, 4, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 0, 0, 160, 0, 16, 0, 16, 0);
  return Buffer.concat([
    Buffer.from('\xabKTX 20\xbb\r\n\x1a\n', 'latin1'),
    header,
    descriptor,
    Buffer.alloc(12),
    block,
  ]);
}

export async function validatorErrors(bytes: Uint8Array): Promise<string[]> {
  const { issues } = await validator.validateBytes(bytes, { maxIssues: 0 });
  return issues.messages.filter(({ severity }) => severity === 0).map(({ code, pointer }) => `${code} ${pointer}`);
}

/** The file as three.js reads it, without its textures, which need a browser. */
export async function loadInThree(bytes: Uint8Array) {
  const bare = editGlb(bytes, (json) => (json.materials = json.materials.map(() => ({}))));
  const gltf = await new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).parseAsync(bare.buffer, '');
  const nodes = await gltf.parser.getDependencies('node');
  const mixer = new THREE.AnimationMixer(gltf.scene);
  const play = (time: number, clip = gltf.animations.at(-1)) => {
    mixer.stopAllAction().clipAction(clip).setLoop(THREE.LoopOnce, 1).play().clampWhenFinished = true;
    mixer.setTime(time);
    gltf.scene.updateMatrixWorld(true);
  };
  const placeOf = (node: number) => nodes[node].getWorldPosition(new THREE.Vector3()).toArray();
  return { gltf, nodes, play, placeOf };
}

/** Every bone in `nodes` and every joint a little bent, differently for each `seed`; and the root moved. */
export function bentPose(rig, seed: number, nodes: readonly number[] = [...rig.names.keys()]) {
  const pose = createPose(rig);
  const wave = (at: number) => Math.sin(seed * 1.7 + at * 2.3);
  for (const node of nodes) {
    const rotation = pose.rotations.subarray(node * 4, node * 4 + 4);
    quat.rotateZ(rotation, quat.rotateX(rotation, rotation, 0.4 * wave(node)), 0.4 * wave(node + 0.5));
  }
  pose.values.forEach((_, joint) => (pose.values[joint] = 0.5 * wave(joint)));
  pose.rootPosition.splice(0, 3, wave(1), wave(2), 0.1 * wave(3));
  quat.rotateZ(pose.rootRotation, pose.rootRotation, seed);
  return pose;
}

/** What a writer makes of the poses, ten to a second unless `times` says otherwise. */
export async function writeMotion(
  open,
  character,
  poses,
  { times = poses.map((_, frame) => frame / 10), ...channels } = {},
) {
  const pieces = [];
  const writer = await open(
    { write: async (bytes) => void pieces.push(bytes) },
    {
      file: 'out',
      name: 'take',
      character,
      channels: { root: true, rotations: [], translations: [], ...channels },
      frameCount: poses.length,
      duration: times.at(-1),
      warn() {},
    },
  );
  for (const [frame, pose] of poses.entries())
    await writer.write(times[frame], pose, { time: times[frame], bodies: [] });
  await writer.finish();
  return new Uint8Array(Buffer.concat(pieces));
}

/** The largest difference between two lists of numbers, which must be as long as each other. */
export function largestGap(a: ArrayLike<number>, b: ArrayLike<number>) {
  if (a.length !== b.length || a.length === 0) throw new Error(`${a.length} numbers against ${b.length}`);
  return Array.from(a).reduce((most, value, at) => Math.max(most, Math.abs(value - b[at])), 0);
}
