import { vec3 } from 'gl-matrix';
import { readVec3 } from '../../math/flat.js';
import { newQuat, rotationBetween } from '../../math/rotations.js';
import { clamp } from '../../math/scalars.js';
import { newVec3, UP } from '../../math/vectors.js';
import type { Mass, Shape } from '../../rig/character.js';
import { createWorldPose, forwardKinematics } from '../../rig/kinematics.js';
import { createPose } from '../../rig/pose.js';
import { childrenOf, NodeKind, type Rig } from '../../rig/rig.js';

const LIMB_COLOR = [0.78, 0.81, 0.86, 1] as const;
const JOINT_COLOR = [0.25, 0.29, 0.36, 1] as const;
const BONE_COLOR = [0.87, 0.85, 0.82, 1] as const;
/** A bone's radius over its length, and the most that it may be in metres. */
const [BONE_THICKNESS, THICKEST_BONE] = [0.15, 0.025];
/** In kg/m³. A link is drawn as thick as its mass would be at this density. */
const DENSITY = 1500;

/** Shapes for the links whose meshes are missing: a ball at the joint, and rods to the links that it carries. */
export function standInShapes(rig: Rig, masses: readonly Mass[], nodes: readonly number[]): Shape[] {
  const { positions } = forwardKinematics(createWorldPose(rig), rig, createPose(rig));
  const reach = positions.reduce((most, position) => Math.max(most, vec3.length(position)), 0.2);
  const children = childrenOf(rig);
  const inertials = new Map(masses.map((mass) => [mass.node, mass]));
  const drawn = new Set(nodes);

  return nodes.flatMap((node) => {
    const inertial = inertials.get(node);
    const volume = (inertial?.mass ?? 0) / DENSITY;
    const centre = inertial?.centre ?? [0, 0, 0];
    const ends = children[node]
      .filter((child) => drawn.has(child) || children[child].length > 0 || children[node].length === 1)
      .map((child) => readVec3(newVec3(), rig.restTranslations, child))
      .filter((end) => vec3.length(end) > 1e-6);
    // A tip, such as a hand or a foot, reaches past its centre of mass. One that lies far out, such as a head, is a ball there.
    const bulk = clamp(0.9 * Math.cbrt(volume), 0.008 * reach, 0.1 * reach);
    const isBall = ends.length === 0 && vec3.length(centre) > 3.5 * bulk;
    if (ends.length === 0 && vec3.length(centre) > 1e-6) ends.push(vec3.scale(newVec3(), centre, isBall ? 1 : 1.7));

    const length = ends.reduce((sum, end) => sum + vec3.length(end), 0);
    const thickness = Math.min(Math.sqrt(volume / (Math.PI * length + 1e-9)), 0.55 * Math.cbrt(volume));
    const radius = clamp(thickness || 0.025 * reach, 0.008 * reach, 0.07 * reach);
    return [
      ...ends.map((end) => rod(node, end, radius)),
      ball(node, [0, 0, 0], radius * 1.12, rig.kinds[node] === NodeKind.fixed ? LIMB_COLOR : JOINT_COLOR),
      ...(isBall ? [ball(node, centre, bulk, LIMB_COLOR)] : []),
    ];
  });
}

/** A rod from each joint to each of its children, so that a bare skeleton can be seen. */
export function boneShapes(rig: Rig): Shape[] {
  return [...rig.parents].flatMap((parent, node) => {
    const end = readVec3(newVec3(), rig.restTranslations, node);
    const radius = Math.min(vec3.length(end) * BONE_THICKNESS, THICKEST_BONE / rig.basis.scale);
    return parent < 0 || radius === 0 ? [] : [rod(parent, end, radius, BONE_COLOR)];
  });
}

function rod(node: number, end: vec3, radius: number, color: Shape['color'] = LIMB_COLOR): Shape {
  const [x, y, z, w] = rotationBetween(newQuat(), UP, vec3.normalize(newVec3(), end));
  const geometry = { kind: 'capsule', radius, length: vec3.length(end) } as const;
  const position = [end[0] / 2, end[1] / 2, end[2] / 2] as const;
  return { node, position, rotation: [x, y, z, w], geometry, color, standIn: true };
}

function ball(node: number, position: Shape['position'], radius: number, color: Shape['color']): Shape {
  return { node, position, rotation: [0, 0, 0, 1], geometry: { kind: 'sphere', radius }, color, standIn: true };
}
