import type { ChainChoice } from '../mapping/solver/section.js';
import type { Drive } from '../mapping/mapper.js';
import type { Mapping } from '../mapping/schema.js';
import type { HumanBones } from '../rig/human-bones.js';
import type { Channels } from '../rig/pose.js';
import { createRig, type Basis, type Joint, type NodeDescription, type NodeKind, type Rig } from '../rig/rig.js';

/** JSON has no infinity, so a missing limit is null. */
type JointJson = Omit<Joint, 'lower' | 'upper' | 'velocity'> & Record<'lower' | 'upper' | 'velocity', number | null>;

export interface RigJson {
  nodes: NodeDescription[];
  joints: JointJson[];
  basis: Basis;
}

/** What `/api/character` gives. */
export interface CharacterMessage {
  name: string;
  format: string;
  version: string;
  /** Unlike `version`, it stays the same when only the mapping changes. */
  model: string;
  /** How many copies there are. */
  copies: number;
  rig: RigJson;
  /** `url` is where the model lies, from the service's root. */
  looks:
    { kind: 'urdf'; url: string } | { kind: 'gltf'; url: string; gltfNodes: readonly number[] } | { kind: 'skeleton' };
  channels: Channels;
  drives: readonly Drive[];
  /** Where the mapping assigns the performer's limbs to chains. */
  chains: readonly ChainChoice[];
  mapping: Mapping;
  /** The joints and bones that its examples drive. */
  taught: readonly string[];
  canUndo: boolean;
  canRedo: boolean;
  /** For a humanoid, the node of each of its bones. */
  humanBones?: HumanBones;
  /** The nodes that a mapping may turn. */
  bones: readonly number[];
  /** The names that `body.hide` takes, and the nodes whose own meshes it hides. */
  meshes: readonly string[];
  hidden: readonly number[];
  /** The outermost points of each convex shape, in its node's frame and units. */
  solids: readonly { node: number; points: number[][] }[];
  warnings: readonly string[];
}

export function toRigJson(rig: Rig): RigJson {
  const part = (flat: Float64Array, node: number, width: number): number[] => [
    ...flat.subarray(node * width, (node + 1) * width),
  ];
  const nodes = rig.names.map((name, node) => ({
    name,
    parent: rig.parents[node],
    kind: rig.kinds[node] as NodeKind,
    translation: part(rig.restTranslations, node, 3),
    rotation: part(rig.restRotations, node, 4),
    scale: part(rig.restScales, node, 3),
    axis: part(rig.axes, node, 3),
  }));
  return { nodes, joints: [...rig.joints], basis: { rotation: [...rig.basis.rotation], scale: rig.basis.scale } };
}

export function fromRigJson({ nodes, joints, basis }: RigJson): Rig {
  const limited = joints.map((joint) => ({
    ...joint,
    lower: joint.lower ?? -Infinity,
    upper: joint.upper ?? Infinity,
    velocity: joint.velocity ?? Infinity,
  }));
  return createRig(nodes, limited, basis);
}
