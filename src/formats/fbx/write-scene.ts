// A character as a three.js scene for the exporter: in centimetres, with y up, and in its bind pose.
import type { mat4, ReadonlyQuat } from 'gl-matrix';
import { Bone, Matrix4, Mesh, Scene, Skeleton, SkinnedMesh } from 'three';
import { composeMatrix } from '../../math/matrices.js';
import type { Character } from '../../rig/character.js';
import { remembered, transformed, type MeshMaterial } from '../mesh/mesh.js';
import { readRobotMeshes } from '../mesh/robot.js';
import type { BoundCharacter } from '../usd/bound-character.js';
import type { Material } from '../usd/material.js';
import { previewMaterial, rigidSurface } from '../usd/robot-model.js';
import { CENTIMETRES, MeshMaker, safeName } from './write-meshes.js';

export interface CharacterScene {
  readonly scene: Scene;
  /** By the skeleton's joints. */
  readonly bones: readonly Bone[];
  /** By the bound character's surfaces. */
  readonly skins: readonly SkinnedMesh[];
  readonly maker: MeshMaker;
}

function inCentimetres(matrix: mat4): Matrix4 {
  return new Matrix4().fromArray(
    Array.from(matrix, (value, at) => (at >= 12 && at < 15 ? value * CENTIMETRES : value)),
  );
}

/** `facing` turns the whole character about the vertical. */
export async function buildScene(
  { looks }: Character,
  { skeleton, bindPose, surfaces }: BoundCharacter,
  facing: ReadonlyQuat,
  warn: (message: string) => void,
): Promise<CharacterScene> {
  const [scene, maker] = [new Scene(), new MeshMaker()];
  // Importers tell bones by their names, so the joints' own come first, and the root's and the meshes' give way.
  const taken = new Set<string>();
  const unique = (name: string): string =>
    taken.has(name) ? unique(`${name}_${taken.size}`) : (taken.add(name), name);
  const names = [...skeleton.joints.slice(1), skeleton.joints[0]].map(({ label }) => unique(safeName(label)));
  const turn = inCentimetres(composeMatrix({ translation: [0, 0, 0], rotation: [...facing], scale: [1, 1, 1] }));
  const binds = skeleton.joints.map((_joint, joint) => inCentimetres(bindPose.transformOf(joint)).premultiply(turn));
  const inverses = binds.map((bind) => bind.clone().invert());
  const bones: Bone[] = [];
  skeleton.joints.forEach(({ parent }, joint) => {
    const bone = Object.assign(maker.numbered(new Bone()), { name: names.at(joint - 1) });
    bone.applyMatrix4(parent < 0 ? binds[joint] : inverses[parent].clone().multiply(binds[joint]));
    (bones[parent] ?? scene).add(bone);
    bones.push(bone);
  });

  const skins = surfaces.map((surface) => {
    const [geometry, materials] = maker.partsOf(surface);
    const mesh = maker.numbered(new SkinnedMesh(geometry.applyMatrix4(turn), materials));
    for (const shape of geometry.morphAttributes.position ?? []) shape.applyMatrix4(turn);
    mesh.name = unique(safeName(surface.name));
    mesh.bind(new Skeleton(bones, inverses), new Matrix4());
    scene.add(mesh);
    return mesh;
  });
  const materials = new Map<MeshMaterial, Material>();
  for (const part of looks.kind === 'urdf' ? await readRobotMeshes(looks, warn) : []) {
    const { joint, offset } = skeleton.anchors[part.node];
    const material = remembered(materials, part.material, () => previewMaterial(part.material));
    const mesh = maker.numbered(new Mesh(...maker.partsOf(rigidSurface(transformed(part, offset), material))));
    bones[joint].add(Object.assign(mesh, { name: unique(safeName(part.name)) }));
  }
  return { scene, bones, skins, maker };
}
