import { vec3 } from 'gl-matrix';
import { readVec3 } from '../../math/flat.js';
import { newQuat, rotationBetween } from '../../math/rotations.js';
import { clamp } from '../../math/scalars.js';
import { newVec3, UP } from '../../math/vectors.js';
import type { RobotLooks, Shape } from '../../rig/character.js';
import { createWorldPose, forwardKinematics } from '../../rig/kinematics.js';
import { createPose } from '../../rig/pose.js';
import { childrenOf, NodeKind, type Rig } from '../../rig/rig.js';

const LIMB_COLOR = [0.78, 0.81, 0.86, 1] as const;
const JOINT_COLOR = [0.25, 0.29, 0.36, 1] as const;
/** In kg/m³. A link is drawn as thick as its mass would be at this density. */
const DENSITY = 1500;

/** Shapes for the links whose meshes are missing: a ball at the joint, and rods to the links that it carries. */
export function standInShapes(rig: Rig, masses: RobotLooks['masses'], nodes: readonly number[]): Shape[] {
  const { positions } = forwardKinematics(createWorldPose(rig), rig, createPose(rig));
  const reach = positions.reduce((most, position) => Math.max(most, vec3.length(position)), 0.2);
  const children = childrenOf(rig);
  const inertials = new Map(masses.map((mass) => [mass.node, mass]));
  const drawn = new Set(nodes);

  return nodes.flatMap((node) => {
    const inertial = inertials.get(node);
    const carried = children[node].filter(
      (child) => drawn.has(child) || children[child].length > 0 || children[node].length === 1,
    );
    const ends = carried.map((child) => readVec3(newVec3(), rig.restTranslations, child));
    if (ends.every((end) => vec3.length(end) < 1e-6))
      ends.push(vec3.scale(newVec3(), inertial?.centre ?? [0, 0, 0], 1.6));
    const length = ends.reduce((sum, end) => sum + vec3.length(end), 0);
    const volume = (inertial?.mass ?? 0) / DENSITY;
    const thickness = Math.min(Math.sqrt(volume / (Math.PI * length + 1e-9)), 0.55 * Math.cbrt(volume));
    const radius = clamp(thickness || 0.025 * reach, 0.008 * reach, 0.07 * reach);

    const rods = ends
      .filter((end) => vec3.length(end) > 1e-6)
      .map((end): Shape => {
        const [x, y, z, w] = rotationBetween(newQuat(), UP, vec3.normalize(newVec3(), end));
        const geometry = { kind: 'capsule', radius, length: vec3.length(end) } as const;
        const position = [end[0] / 2, end[1] / 2, end[2] / 2] as const;
        return { node, position, rotation: [x, y, z, w], geometry, color: LIMB_COLOR, standIn: true };
      });
    const color = rig.kinds[node] === NodeKind.fixed ? LIMB_COLOR : JOINT_COLOR;
    const geometry = { kind: 'sphere', radius: radius * 1.12 } as const;
    return [...rods, { node, position: [0, 0, 0], rotation: [0, 0, 0, 1], geometry, color, standIn: true } as const];
  });
}
