// Avatars built in code, and what our own skinning makes of any avatar.
import { writeFileSync } from 'node:fs';
import { Document, NodeIO, type Material, type Node, type Skin } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { mat4, quat, vec3 } from 'gl-matrix';
import { openAvatar } from '../../../src/formats/gltf/avatar.js';
import { decodeGlb, encodeGlb } from '../../../src/formats/gltf/container.js';
import { remembered } from '../../../src/formats/mesh/mesh.js';
import { openCharacter } from '../../../src/formats/open-character.js';
import { writeWholeFile } from '../../../src/formats/output-file.js';
import { openUsdWriter } from '../../../src/formats/usd/writer.js';
import type { Character } from '../../../src/rig/character.js';
import { createPose, type Pose } from '../../../src/rig/pose.js';
import { NodeKind } from '../../../src/rig/rig.js';
import { shownWeight } from '../../../src/skin/expressions.js';
import { skinMatrices, skinPositions } from '../../../src/skin/skinning.js';
import { largestGap, type UsdStage } from '../../support/usd.js';

type Triple = [number, number, number];

export interface Piece {
  points: number[][];
  triangles: number[];
  /** Weights by index into the skin, the same for every point unless it is a function. */
  weights?: Record<number, number> | ((point: number) => Record<number, number>);
  /** Each shape's offset for a point. */
  shapes?: Record<string, (point: number[], index: number) => number[]>;
  material?: Material;
  colors?: number[];
}

export class AvatarMaker {
  readonly document = new Document();
  private readonly buffer = this.document.createBuffer();
  private readonly scene = this.document.createScene();

  node(name: string, parent?: Node, translation: Triple = [0, 0, 0]) {
    const node = this.document.createNode(name).setTranslation(translation);
    (parent ?? this.scene).addChild(node);
    return node;
  }

  /** Binds the joints as they stand now, to a mesh whose frame is `frame`. */
  skin(joints: Node[], frame = mat4.create()) {
    const matrices = joints.flatMap((joint) => [...mat4.multiply([], mat4.invert([], joint.getWorldMatrix())!, frame)]);
    const skin = this.document.createSkin().setInverseBindMatrices(this.accessor('MAT4', new Float32Array(matrices)));
    for (const joint of joints) skin.addJoint(joint);
    return skin;
  }

  mesh(node: Node, pieces: Piece[], skin?: Skin) {
    const mesh = this.document.createMesh().setExtras({ targetNames: Object.keys(pieces[0].shapes ?? {}) });
    for (const { points, triangles, weights, shapes = {}, material, colors } of pieces) {
      const vectors = (values: number[][]) => this.accessor('VEC3', new Float32Array(values.flat()));
      const primitive = this.document
        .createPrimitive()
        .setAttribute('POSITION', vectors(points))
        .setAttribute('TEXCOORD_0', this.accessor('VEC2', new Float32Array(points.flatMap((_, at) => [at / 64, 0.25]))))
        .setIndices(this.accessor('SCALAR', new Uint16Array(triangles)))
        .setMaterial(material ?? null);
      if (colors) primitive.setAttribute('COLOR_0', vectors(points.map(() => colors)));
      const entries = points.map((_, at) =>
        Object.entries((typeof weights === 'function' ? weights(at) : weights) ?? {}),
      );
      for (let set = 0; entries.some((own) => own.length > set * 4); set++) {
        const column = (part: number) =>
          entries.flatMap((own) => [0, 1, 2, 3].map((slot) => Number(own[set * 4 + slot]?.[part] ?? 0)));
        primitive.setAttribute(`JOINTS_${set}`, this.accessor('VEC4', new Uint16Array(column(0))));
        primitive.setAttribute(`WEIGHTS_${set}`, this.accessor('VEC4', new Float32Array(column(1))));
      }
      for (const [name, offset] of Object.entries(shapes))
        primitive.addTarget(
          this.document.createPrimitiveTarget(name).setAttribute('POSITION', vectors(points.map(offset))),
        );
      mesh.addPrimitive(primitive);
    }
    return node.setMesh(mesh).setSkin(skin ?? null);
  }

  async save(path: string, edit: (json: any) => void = () => {}) {
    const asset = decodeGlb(await new NodeIO().registerExtensions(ALL_EXTENSIONS).writeBinary(this.document), path);
    edit(asset.json);
    writeFileSync(path, encodeGlb(asset));
    return path;
  }

  private accessor(type: 'SCALAR' | 'VEC2' | 'VEC3' | 'VEC4' | 'MAT4', array: Float32Array | Uint16Array) {
    return this.document
      .createAccessor()
      .setType(type)
      .setArray(array as any)
      .setBuffer(this.buffer);
  }
}

const opened = new Map<string, Promise<Character>>();
/** Several tests read the same real avatars, and change none. */
export const openOnce = (path: string) => remembered(opened, path, () => openCharacter(path));

/** For tests of geometry, which would spend most of their time converting images. */
export async function openUntextured(path: string): Promise<Character> {
  const character = await openOnce(path);
  if (character.looks.kind !== 'gltf') return character;
  const asset = decodeGlb(character.looks.glb, path);
  asset.json.materials = asset.json.materials.map(({ name }) => ({ name }));
  return { ...character, looks: { ...character.looks, glb: encodeGlb(asset) } };
}

export const triangleAt = (x: number, y: number, z: number) => ({
  points: [
    [x, y, z],
    [x + 0.3, y, z],
    [x, y + 0.3, z + 0.1],
  ],
  triangles: [0, 1, 2],
});

/** Moves everything that a Pose can move. */
export function stirredPose({ rig }: Character, time: number, expressions: string[] = []): Pose {
  const pose = createPose(rig);
  const wave = (phase: number) => Math.sin(phase * 1.7 + time * 2);
  const turn = (phase: number) => quat.fromEuler([], 25 * wave(phase), 25 * wave(phase + 1), 25 * wave(phase + 2));
  vec3.set(pose.rootPosition, time, -2 * time, 0.1);
  quat.fromEuler(pose.rootRotation, 5, 0, 100 * time);
  pose.values.forEach((_, joint) => (pose.values[joint] = 0.3 * wave(joint)));
  for (const node of freeNodes(rig)) {
    pose.rotations.set(quat.multiply([], pose.rotations.subarray(node * 4), turn(node)), node * 4);
    if (node % 3 === 0) pose.translations[node * 3 + 1] *= 1 + 0.2 * wave(node);
  }
  expressions.forEach((name, at) => time > 0 && pose.expressions.set(name, 0.5 + 0.5 * wave(at)));
  return pose;
}

/** All but the first, which is often an armature that a mapping leaves alone. */
const freeNodes = (rig: Character['rig']) =>
  [...rig.kinds.keys()].filter((node) => rig.kinds[node] === NodeKind.free && node > 0);

export async function writeTake(file: string, character: Character, times: number[], poseAt: (time: number) => Pose) {
  const rotations = freeNodes(character.rig);
  const channels = { root: true, rotations, translations: rotations.filter((node) => node % 3 === 0) };
  const motion = { file, name: 'take', character, channels, frameCount: times.length, duration: times.at(-1)! };
  await writeWholeFile(file, async (sink) => {
    const writer = await openUsdWriter(sink, { ...motion, warn: () => {} });
    for (const time of times) await writer.write(time, poseAt(time), { time, bodies: [] });
    await writer.finish();
  });
}

export const toUsdAxes = ([x, y, z]: Iterable<number>) => [y, z, x];

/** Gives, for a pose, the points of each node's mesh as we skin them, in USD's axes. */
export async function ourSkinning(character: Character) {
  const { meshes, expressions, nodes, document } = await openAvatar(character);
  const gltfNodes = document.getRoot().listNodes();
  return (pose: Pose) => {
    const byNode = new Map<number, number[]>();
    for (const { node, mesh, skin } of meshes) {
      const weights = mesh.blendShapes.map((_, shape) => nodes[node].getMesh()!.getWeights()[shape] ?? 0);
      for (const [name, value] of pose.expressions) {
        for (const { shape, weight, node: holder } of expressions(name)?.binds ?? []) {
          if (gltfNodes[holder] !== nodes[node]) continue;
          weights[shape] = Math.min(1, weights[shape] + weight * shownWeight(expressions(name)!, value));
        }
      }
      const matrices = skinMatrices(new Float64Array(skin.inverseBinds.length), skin, character.rig, pose);
      const points = skinPositions(new Float32Array(mesh.positions.length), mesh, matrices, weights);
      const used = [...new Set(mesh.triangles.toSorted())].flatMap((at) => toUsdAxes(points.subarray(at * 3)));
      byNode.set(node, (byNode.get(node) ?? []).concat(used));
    }
    return [...byNode.values()];
  };
}

/** The furthest that OpenUSD puts a point from where we do. Meshes come in the same order. */
export function skinningError(ours: number[][], { points }: UsdStage['samples'][number]) {
  const theirs = Object.values(points);
  if (theirs.length !== ours.length) throw new Error(`${theirs.length} meshes against ${ours.length}`);
  return Math.max(...ours.map((own, mesh) => largestGap(own, theirs[mesh])));
}
