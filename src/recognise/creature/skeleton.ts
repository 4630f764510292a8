import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { readVec3 } from '../../math/flat.js';
import { cross, minus, unit } from '../../math/new-vectors.js';
import { anyPerpendicular, FORWARD, LEFT, newVec3, rejectAxis, UP } from '../../math/vectors.js';
import type { Character } from '../../rig/character.js';
import { freeRange } from '../../rig/joint-limits.js';
import { createWorldPose, forwardKinematics, type WorldPose } from '../../rig/kinematics.js';
import { createPose } from '../../rig/pose.js';
import { childrenOf, NodeKind, type Rig } from '../../rig/rig.js';
import { BASE, type Axis } from '../../ik/linkage.js';
import { findHumanoid } from '../humanoid/humanoid.js';

/** How far a free bone may pitch, swing sideways and twist, in radians. The second stays short of gimbal lock. */
const BONE_RANGES = [2, 1.1, 0.6];
/** A person's limbs go much further from a T-pose than an animal's from standing. */
const HUMAN_RANGES = [2.8, 2.8, 1.6];
export const AXES_PER_BONE = BONE_RANGES.length;
/** A bone within this sine of the character's left cannot pitch about it. */
const SIDEWAYS_BONE = 0.3;

/** A character's axes at home, and what is needed to hang other things on them. */
export interface Skeleton {
  readonly axes: readonly Axis[];
  readonly home: WorldPose;
  /** For each node of the Rig, the frame that carries it. */
  readonly frameOf: readonly number[];
}

const unlimited = { lower: -Infinity, upper: Infinity, speed: Infinity, multiplier: 1, offset: 0, node: -1, joint: -1 };

/** The fastest that a joint can move while those that mimic it keep their own limits. */
function speedOf({ joints }: Rig, joint: number): number {
  const bounds = joints.map(({ mimic, velocity }) =>
    mimic?.leader === joint ? velocity / Math.abs(mimic.multiplier) : Infinity,
  );
  return Math.min(joints[joint].velocity, ...bounds);
}

/** Three hinges that stand for a bone: about the character's left, about the third way, and along the bone. */
function boneDirections(along: ReadonlyVec3): ReadonlyVec3[] {
  const twist = vec3.length(along) > 1e-9 ? unit(along) : UP;
  const pitch = rejectAxis(newVec3(), LEFT, twist);
  if (vec3.length(pitch) < SIDEWAYS_BONE) anyPerpendicular(pitch, twist);
  vec3.normalize(pitch, pitch);
  return [pitch, cross(twist, pitch), twist];
}

/** The axes of a character that `turn` makes face +x with z up. A joint with no room to move counts as fixed. */
export function buildSkeleton(character: Character, turn: ReadonlyQuat): Skeleton {
  const { rig } = character;
  const pose = createPose(rig);
  const isStuck = rig.joints.map(({ lower, upper, mimic }) => !mimic && upper - lower < 1e-6);
  const moves = rig.joints.map(({ mimic }, joint) => !isStuck[mimic?.leader ?? joint]);
  moves.forEach((moving, joint) => moving && (pose.values[joint] = 0));
  quat.copy(pose.rootRotation, turn);
  const home = forwardKinematics(createWorldPose(rig), rig, pose);
  const bones = new Set(character.bones);
  const children = childrenOf(rig);
  const { limbs } = (bones.size > 0 && findHumanoid(rig, character.declaredBones)) || {};
  const humanJoints = new Set(limbs && [...limbs.arm, ...limbs.leg].flatMap((limb) => limb.slice(0, 2)));

  const axes: Axis[] = [FORWARD, LEFT, UP, FORWARD, LEFT, UP].map((direction, index) => ({
    ...unlimited,
    parent: index - 1,
    slides: index < 3,
    origin: newVec3(),
    direction,
    leader: index,
  }));
  const frameOf: number[] = [];
  rig.parents.forEach((above, node) => {
    const joint = rig.nodeJoints[node];
    const origin = home.positions[node];
    let parent = above < 0 ? BASE : frameOf[above];
    const add = (fields: Partial<Axis> & Pick<Axis, 'direction'>): void => {
      parent = axes.push({ ...unlimited, parent, slides: false, origin, leader: axes.length, node, ...fields }) - 1;
    };
    if (joint >= 0 && moves[joint]) {
      const [lower, upper] = freeRange(rig, joint);
      const direction = vec3.transformQuat(newVec3(), readVec3(newVec3(), rig.axes, node), home.rotations[node]);
      add({ direction, slides: rig.kinds[node] === NodeKind.slider, lower, upper, speed: speedOf(rig, joint), joint });
    } else if (bones.has(node)) {
      const next = children[node].find((child) => bones.has(child));
      const [from, to] = next === undefined ? [Math.max(0, above), node] : [node, next];
      const ranges = humanJoints.has(node) ? HUMAN_RANGES : BONE_RANGES;
      boneDirections(minus(home.positions[to], home.positions[from])).forEach((direction, index) =>
        add({ direction, lower: -ranges[index], upper: ranges[index] }),
      );
    }
    frameOf.push(parent);
  });

  const withLeader = (axis: Axis): Axis => {
    const mimic = axis.joint < 0 ? undefined : rig.joints[axis.joint].mimic;
    return mimic ? { ...axis, ...mimic, leader: frameOf[rig.joints[mimic.leader].node] } : axis;
  };
  return { axes: axes.map(withLeader), home, frameOf };
}
