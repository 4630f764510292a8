// Reads the bones and expressions that VRM 0.x, VRM 1.0 and VRM animations declare. Faulty entries are passed over.
import { HUMAN_BONES, type HumanBone, type HumanBones } from '../rig/human-bones.js';
import { BONES_BY_OLD_NAME, EXPRESSION_PRESETS, expressionName } from './vrm-names.js';

/** As much of a glTF's JSON as tells of its bones and expressions. */
export interface ShapedGltf {
  readonly nodes: readonly { readonly mesh?: number }[];
  readonly meshes?: readonly ShapedMesh[];
  readonly accessors?: readonly unknown[];
  readonly extensions?: Readonly<Record<string, unknown>>;
}

interface ShapedMesh {
  readonly extras?: unknown;
  readonly primitives: readonly { readonly targets?: readonly unknown[]; readonly extras?: unknown }[];
}

export interface ShapeBind {
  /** The glTF node that holds the mesh. */
  readonly node: number;
  readonly shape: number;
  /** The blend shape's weight when the expression's is 1. */
  readonly weight: number;
  /** The file has the shape, but it moves no vertex. */
  readonly empty?: true;
}

export interface Expression {
  readonly name: string;
  /** On or off, with nothing between. */
  readonly binary: boolean;
  readonly binds: readonly ShapeBind[];
  /** In a VRM animation, the glTF node whose x position is the weight. */
  readonly node?: number;
}

export interface Vrm {
  readonly format: 'VRM 0.x' | 'VRM 1.0' | 'VRM animation';
  readonly version: 0 | 1;
  /** The extension as the file has it. */
  readonly data: Readonly<Record<string, unknown>>;
  /** glTF nodes, under VRM 1.0's names. */
  readonly bones: HumanBones;
  readonly expressions: readonly Expression[];
}

type Fields = Readonly<Record<string, unknown>>;

const fieldsOf = (value: unknown): Fields => (typeof value === 'object' && value !== null ? (value as Fields) : {});
const listOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(fieldsOf) : []);
const indexIn = (list: readonly unknown[], value: unknown): number | undefined =>
  typeof value === 'number' && list[value] !== undefined ? value : undefined;

/** One name for each blend shape; its number where the file gives none. */
export function shapeNamesOf(mesh: ShapedMesh | undefined): string[] {
  const first = mesh?.primitives.at(0);
  const names = fieldsOf(fieldsOf(mesh?.extras).targetNames ?? fieldsOf(first?.extras).targetNames);
  return (first?.targets ?? []).map((_, shape) => (typeof names[shape] === 'string' ? names[shape] : String(shape)));
}

/** Exporters fill up ARKit's list with empty shapes, which their bounds give away. */
export function shapeBind(json: ShapedGltf, node: number, shape: number, weight: number): ShapeBind {
  const empty = json.meshes?.[json.nodes[node].mesh ?? -1].primitives.every(({ targets }) => {
    const { min, max } = fieldsOf(json.accessors?.[Number(fieldsOf(targets?.[shape]).POSITION)]);
    return [min, max].flat().every((bound) => bound === 0);
  });
  return { node, shape, weight, ...(empty && { empty }) };
}

function bindOf(json: ShapedGltf, holder: unknown, index: unknown, weight: unknown): ShapeBind[] {
  const node = indexIn(json.nodes, holder);
  if (node === undefined || typeof weight !== 'number') return [];
  const shape = indexIn(json.meshes?.[json.nodes[node].mesh ?? -1]?.primitives.at(0)?.targets ?? [], index);
  return shape === undefined ? [] : [shapeBind(json, node, shape, weight)];
}

function bonesOf(json: ShapedGltf, named: readonly (readonly [string, unknown])[], oldNames: boolean): HumanBones {
  const bones: HumanBones = {};
  for (const [name, index] of named) {
    const bone = oldNames
      ? BONES_BY_OLD_NAME.get(name)
      : HUMAN_BONES.includes(name as HumanBone) && (name as HumanBone);
    const node = indexIn(json.nodes, index);
    if (bone && node !== undefined && !Object.values(bones).includes(node)) bones[bone] = node;
  }
  return bones;
}

function readVrm0(json: ShapedGltf, data: Fields): Vrm {
  const named = listOf(fieldsOf(data.humanoid).humanBones).map(({ bone, node }) => [String(bone), node] as const);
  const expressions = listOf(fieldsOf(data.blendShapeMaster).blendShapeGroups).map((group) => {
    const preset = expressionName(String(group.presetName));
    const binds = listOf(group.binds).flatMap(({ mesh, index, weight = 100 }) =>
      json.nodes.flatMap((node, at) => (node.mesh === mesh ? bindOf(json, at, index, Number(weight) / 100 || 0) : [])),
    );
    return {
      name: EXPRESSION_PRESETS.has(preset) ? preset : String(group.name),
      binary: group.isBinary === true,
      binds,
    };
  });
  return { format: 'VRM 0.x', version: 0, data, bones: bonesOf(json, named, true), expressions };
}

function readVrm1(json: ShapedGltf, data: Fields, format: Vrm['format']): Vrm {
  const humanBones = Object.entries(fieldsOf(fieldsOf(data.humanoid).humanBones));
  const named = humanBones.map(([name, bone]) => [name, fieldsOf(bone).node] as const);
  // Drafts of VRM 1.0 still had the old names for the thumb.
  const oldNames = named.some(([name]) => name.endsWith('ThumbIntermediate'));
  const { preset, custom } = fieldsOf(data.expressions);
  const expressions = Object.entries({ ...fieldsOf(custom), ...fieldsOf(preset) }).map(([name, value]) => {
    const { isBinary, morphTargetBinds, node } = fieldsOf(value);
    const binds = listOf(morphTargetBinds).flatMap((bind) => bindOf(json, bind.node, bind.index, bind.weight));
    return { name, binary: isBinary === true, binds, node: indexIn(json.nodes, node) };
  });
  return { format, version: 1, data, bones: bonesOf(json, named, oldNames), expressions };
}

export function readVrm(json: ShapedGltf): Vrm | undefined {
  const { VRM, VRMC_vrm, VRMC_vrm_animation } = json.extensions ?? {};
  if (VRMC_vrm) return readVrm1(json, fieldsOf(VRMC_vrm), 'VRM 1.0');
  if (VRM) return readVrm0(json, fieldsOf(VRM));
  return VRMC_vrm_animation ? readVrm1(json, fieldsOf(VRMC_vrm_animation), 'VRM animation') : undefined;
}
