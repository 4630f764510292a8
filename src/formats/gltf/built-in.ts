import { mat4, vec3 } from 'gl-matrix';
import { newMat4 } from '../../math/matrices.js';
import { newVec3 } from '../../math/vectors.js';
import type { Character } from '../../rig/character.js';
import { createRig, NodeKind, Y_UP_BASIS, type NodeDescription } from '../../rig/rig.js';
import { cylinderFigure } from '../../skin/figures/cylinder.js';
import type { Figure, FigurePart } from '../../skin/figures/figure.js';
import { mannequinFigure } from '../../skin/figures/mannequin.js';
import { patchesOf } from '../../skin/patches.js';
import { AssetBuilder, INDEX_DATA, VERTEX_DATA } from './builder.js';
import { encodeGlb } from './container.js';

/** Radians a second. */
const HINGE_VELOCITY = 10;

function addPart(builder: AssetBuilder, { name, mesh, color, roughness }: FigurePart): number {
  const { json } = builder;
  const target = VERTEX_DATA;
  const points = (values: Float32Array): number => builder.addAccessor(values, 'VEC3', { target, bounds: true });
  const pbrMetallicRoughness = { baseColorFactor: [...color, 1], metallicFactor: 0, roughnessFactor: roughness };
  const shapes = mesh.blendShapes.length > 0 ? mesh.blendShapes : undefined;
  const primitive = {
    attributes: {
      POSITION: points(mesh.positions),
      NORMAL: builder.addAccessor(mesh.normals, 'VEC3', { target }),
      JOINTS_0: builder.addAccessor(mesh.joints, 'VEC4', { target }),
      WEIGHTS_0: builder.addAccessor(mesh.weights, 'VEC4', { target }),
    },
    indices: builder.addAccessor(Uint16Array.from(mesh.triangles), 'SCALAR', { target: INDEX_DATA }),
    material: json.materials.push({ name, pbrMetallicRoughness }) - 1,
    targets: shapes?.map((shape) => ({ POSITION: points(shape.positions) })),
  };
  const extras = shapes && { targetNames: shapes.map((shape) => shape.name) };
  return json.meshes.push({ name, primitives: [primitive], extras }) - 1;
}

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
  for (const [node, { name: bone, parent, translation = [] }] of bones.entries()) {
    json.nodes.push({ name: bone, translation: [...translation] });
    if (parent >= 0) (json.nodes[parent].children ??= []).push(node);
  }
  for (const part of parts) json.nodes.push({ name: part.name, mesh: addPart(builder, part), skin: 0 });
  const inverseBinds = joints.flatMap(({ position: [x, y, z] }) => [...mat4.fromTranslation(newMat4(), [-x, -y, -z])]);
  const inverseBindMatrices = builder.addAccessor(Float32Array.from(inverseBinds), 'MAT4');
  json.skins.push({ joints: [...joints.keys()], skeleton: 0, inverseBindMatrices });
  json.scene = json.scenes.push({ name, nodes: [...nodes.keys()].filter((node) => nodes[node].parent < 0) }) - 1;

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
