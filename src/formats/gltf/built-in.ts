import { mat4, vec3 } from 'gl-matrix';
import { newMat4 } from '../../math/matrices.js';
import { newVec3 } from '../../math/vectors.js';
import type { Character } from '../../rig/character.js';
import { createRig, NodeKind, Y_UP_BASIS, type NodeDescription } from '../../rig/rig.js';
import { cylinderFigure } from '../../skin/figures/cylinder.js';
import type { Figure } from '../../skin/figures/figure.js';
import { mannequinFigure } from '../../skin/figures/mannequin.js';
import { patchesOf } from '../../skin/patches.js';
import { AssetBuilder } from './builder.js';
import { encodeGlb } from './container.js';

/** Radians a second. */
const HINGE_VELOCITY = 10;

function toCharacter(name: string, { joints, parts }: Figure): Character {
  const hinges = joints.flatMap(({ name: joint, hinge }, node) =>
    hinge ? [{ name: joint, node, lower: -hinge.range, upper: hinge.range, velocity: HINGE_VELOCITY }] : [],
  );
  const kind = hinges.length > 0 ? NodeKind.fixed : NodeKind.free;
  const bones = joints.map((joint): NodeDescription => {
    const parent = joints.findIndex((other) => other.name === joint.parent);
    const translation = vec3.subtract(newVec3(), joint.position, parent < 0 ? [0, 0, 0] : joints[parent].position);
    return {
      name: joint.name,
      parent,
      kind: joint.hinge ? NodeKind.hinge : kind,
      translation,
      axis: joint.hinge?.axis,
    };
  });
  const nodes = [...bones, ...parts.map((part) => ({ name: part.name, parent: -1, kind }))];

  const builder = new AssetBuilder();
  const { json } = builder;
  json.scenes.push({ name });
  for (const { name: bone, parent, translation = [] } of bones)
    builder.addNode({ name: bone, translation: [...translation] }, parent);
  for (const { name: part, mesh, color, roughness } of parts) {
    const material = { name: part, color: [...color, 1] as const, roughness };
    builder.addPart(builder.addNode({ name: part, skin: 0 }), { ...mesh, indices: mesh.triangles, material });
  }
  const inverseBinds = joints.flatMap(({ position: [x, y, z] }) => [...mat4.fromTranslation(newMat4(), [-x, -y, -z])]);
  const inverseBindMatrices = builder.addAccessor(Float32Array.from(inverseBinds), 'MAT4');
  json.skins.push({ joints: [...joints.keys()], skeleton: 0, inverseBindMatrices });

  const skin = { nodes: [...joints.keys()], inverseBinds: Float64Array.from(inverseBinds) };
  const declared = joints.flatMap(({ bone }, node) => (bone ? [[bone, node] as const] : []));
  return {
    name,
    format: 'built-in',
    rig: createRig(nodes, hinges, Y_UP_BASIS),
    bones: skin.nodes.filter((node) => nodes[node].kind === NodeKind.free),
    surface: parts.flatMap(({ name: part, mesh }) => patchesOf(part, mesh, { ...skin, ...mesh })),
    collision: [],
    masses: [],
    looks: { kind: 'gltf', glb: encodeGlb(builder.finish()), gltfNodes: [...nodes.keys()] },
    declaredBones: declared.length > 0 ? Object.fromEntries(declared) : undefined,
    warnings: [],
  };
}

export function buildCharacter(name: 'mannequin' | 'cylinder'): Promise<Character> {
  return Promise.resolve(toCharacter(name, name === 'mannequin' ? mannequinFigure() : cylinderFigure()));
}
