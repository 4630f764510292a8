import { quat } from 'gl-matrix';
import { InputError } from '../../errors.js';
import { decomposeMatrix, type Transform } from '../../math/matrices.js';
import { newQuat } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';
import type { HumanBone, HumanBones } from '../../rig/human-bones.js';
import { createRig, NodeKind, Y_UP_BASIS, type Basis, type NodeDescription, type Rig } from '../../rig/rig.js';
import type { Vrm } from '../../skin/vrm.js';
import type { GltfJson, NodeJson } from './json.js';

/** VRM 0.x faces −Z, with its left along −X. */
const VRM0_BASIS: Basis = { rotation: [-0.5, 0.5, 0.5, -0.5], scale: 1 };

export interface NodeTree {
  readonly rig: Rig;
  /** For each node of the Rig, its index in the glTF. */
  readonly gltfNodes: readonly number[];
  readonly declaredBones?: HumanBones;
}

export function transformOf(node: NodeJson): Transform {
  if (node.matrix) return decomposeMatrix(Float64Array.from(node.matrix));
  const rotation = newQuat(...(node.rotation ?? []));
  return {
    translation: newVec3(...(node.translation ?? [])),
    rotation: quat.length(rotation) > 0 ? quat.normalize(rotation, rotation) : newQuat(),
    scale: newVec3(...(node.scale ?? [1, 1, 1])),
  };
}

/** The same transform with one sign for all of its scale. Only such a scale passes through the turns of bones below. */
export function withEvenSigns(node: NodeJson, transform = transformOf(node)): Transform {
  const { translation, rotation, scale } = transform;
  const sign = Math.sign(scale[0] * scale[1] * scale[2]);
  const [x, y, z] = [...scale].map((value) => Number(Math.sign(value) === sign));
  if (!node.children || sign === 0 || x + y + z === 3) return transform;
  return {
    translation,
    rotation: quat.multiply(newQuat(), rotation, [x, y, z, 0]),
    scale: newVec3(...[...scale].map((value) => sign * Math.abs(value))),
  };
}

/** Where two nodes share a name, a joint keeps it before a mesh does. */
function uniqueNames(json: GltfJson, vrm: Vrm | undefined): string[] {
  const boneNames = new Map(Object.entries(vrm?.bones ?? {}).map(([bone, node]) => [node, bone]));
  const joints = new Set([...boneNames.keys(), ...json.skins.flatMap((skin) => skin.joints)]);
  const given = new Set(json.nodes.map((node) => node.name));
  const names: string[] = [];
  const taken = new Set<string>();
  const repeats = new Map<string, number>();
  for (const index of new Set([...joints, ...json.nodes.keys()])) {
    const own = json.nodes[index].name;
    const stem = own?.trim() ? own : (boneNames.get(index) ?? `node_${index}`);
    let name = stem;
    while (taken.has(name) || (name !== own && given.has(name))) {
      repeats.set(stem, (repeats.get(stem) ?? 1) + 1);
      name = `${stem}_${repeats.get(stem)}`;
    }
    taken.add((names[index] = name));
  }
  return names;
}

/** Every node becomes a free bone, but for those of other scenes. `rest` replaces transforms, by glTF index. */
export function readTree(json: GltfJson, file: string, vrm?: Vrm, rest?: ReadonlyMap<number, Transform>): NodeTree {
  const children = new Set(json.nodes.flatMap((node) => node.children ?? []));
  const shown = new Set(json.scenes.at(json.scene ?? 0)?.nodes);
  const inScenes = new Set(json.scenes.flatMap((scene) => scene.nodes ?? []));
  const names = uniqueNames(json, vrm);
  const gltfNodes: number[] = [];
  const nodes: NodeDescription[] = [];
  const visit = (index: number, parent: number): void => {
    const node = gltfNodes.push(index) - 1;
    const transform = withEvenSigns(json.nodes[index], rest?.get(index));
    nodes.push({ name: names[index], parent, kind: NodeKind.free, ...transform });
    for (const child of json.nodes[index].children ?? []) visit(child, node);
  };
  for (const index of json.nodes.keys())
    if (!children.has(index) && (shown.has(index) || !inScenes.has(index))) visit(index, -1);
  if (nodes.length === 0) throw new InputError({ file, cause: 'its scene is empty', remedy: 'Export it again.' });

  const declared = Object.entries(vrm?.bones ?? {})
    .map(([bone, index]) => [bone as HumanBone, gltfNodes.indexOf(index)] as const)
    .filter(([, node]) => node >= 0);
  return {
    rig: createRig(nodes, [], vrm?.version === 0 ? VRM0_BASIS : Y_UP_BASIS),
    gltfNodes,
    declaredBones: declared.length > 0 ? Object.fromEntries(declared) : undefined,
  };
}
