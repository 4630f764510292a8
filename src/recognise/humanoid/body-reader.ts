import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { minus } from '../../math/new-vectors.js';
import { createBody, type Body } from '../../body/body.js';
import { FIGURE_OFFSETS } from '../../body/figure.js';
import { JOINT, SIDES } from '../../body/joints.js';
import { LIMITS } from '../../limits.js';
import { newQuat, relativeRotation, unrotate } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';
import { createWorldPose, forwardKinematics, type WorldPose } from '../../rig/kinematics.js';
import { copyWeights, type Pose } from '../../rig/pose.js';
import type { Rig } from '../../rig/rig.js';
import { bodyNodes } from './body-nodes.js';
import type { Humanoid } from './humanoid.js';
import type { ClipToWorld } from './clip-to-world.js';
import { legLengthOf } from './stance.js';
import { ballOf } from './t-pose.js';
import type { Tree } from './tree.js';
import { ADULT_LEG } from './units.js';

interface Reading {
  readonly joint: number;
  readonly node: number;
  /** The last bone of the segment, which has all of its twist. */
  readonly turning: number;
  /** The inverse of that bone's rotation in T-pose. */
  readonly fromTPose: ReadonlyQuat;
  /** For a joint that the Rig lacks: where it lies from the node in T-pose, in metres. */
  readonly offset?: ReadonlyVec3;
}

const offset = newVec3();

/** Turns Poses of a humanoid Rig into Bodies. */
export class BodyReader {
  /** The nodes that have a part in a Body, parents first. */
  readonly nodes: readonly number[];
  private readonly readings: Reading[] = [];
  private readonly rig: Rig;
  private readonly world: WorldPose;

  constructor(
    tree: Tree,
    humanoid: Humanoid,
    private readonly toWorld: ClipToWorld,
  ) {
    const { rig } = tree;
    const { limbs, stance } = humanoid;
    const { positions, rotations } = forwardKinematics(createWorldPose(rig), rig, humanoid.tPose);
    const { metres } = toWorld.units;
    const size = (legLengthOf(positions, limbs) * metres) / ADULT_LEG;
    const lastBones = new Map(
      [...limbs.arm, ...limbs.leg].flatMap((limb) => [0, 1].map((at) => [limb[at], rig.parents[limb[at + 1]]])),
    );
    const read = (joint: number, node: number, offset?: ReadonlyVec3): void => {
      const turning = lastBones.get(node) ?? node;
      const fromTPose = relativeRotation(newQuat(), rotations[turning], stance);
      this.readings.push({ joint, node, turning, fromTPose, offset });
    };
    const readTip = (joint: number, node: number, tip: number | undefined): void => {
      const at = minus(positions[tip ?? node], positions[node]);
      vec3.scale(at, unrotate(at, at, stance), metres);
      const isPlausible = vec3.dot(at, FIGURE_OFFSETS[joint]) > 0.3 * size * vec3.sqrLen(FIGURE_OFFSETS[joint]);
      read(joint, node, isPlausible ? at : vec3.scale(at, FIGURE_OFFSETS[joint], size));
    };
    const nodes = bodyNodes(humanoid, positions);
    nodes.forEach((node, joint) => node >= 0 && read(joint, node));
    SIDES.forEach((name, side) => {
      readTip(JOINT[`${name}_hand`], limbs.arm[side][2], humanoid.bones[`${name}MiddleProximal`]);
      if (nodes[JOINT[`${name}_toe`]] < 0)
        readTip(JOINT[`${name}_toe`], limbs.leg[side][2], ballOf(tree, humanoid, side));
    });
    this.nodes = [...new Set(this.readings.flatMap(({ node }) => tree.path(-1, node)))].sort((a, b) => a - b);
    this.rig = rig;
    this.world = createWorldPose(rig);
  }

  /** A new Body; none if the Pose has no valid numbers for it. */
  read(pose: Pose): Body | undefined {
    const { positions, rotations } = forwardKinematics(this.world, this.rig, pose, this.nodes);
    const { rotation, units, shift } = this.toWorld;
    const body = createBody();
    for (const reading of this.readings) {
      const joint = body.joints[reading.joint];
      quat.multiply(joint.rotation, rotation, rotations[reading.turning]);
      quat.multiply(joint.rotation, joint.rotation, reading.fromTPose);
      vec3.transformQuat(joint.position, positions[reading.node], rotation);
      vec3.scaleAndAdd(joint.position, shift, joint.position, units.metres);
      if (reading.offset)
        vec3.add(joint.position, joint.position, vec3.transformQuat(offset, reading.offset, joint.rotation));
      if (!(vec3.sqrLen(joint.position) + joint.rotation[3] < LIMITS.coordinate ** 2)) return undefined;
      joint.confidence = 1;
      joint.hasRotation = true;
    }
    copyWeights(body.expressions, pose.expressions);
    return body;
  }
}
