import { quat, vec3, type ReadonlyQuat } from 'gl-matrix';
import type { Body } from '../../body/body.js';
import { JOINT, MAIN_JOINT_COUNT } from '../../body/joints.js';
import { writeQuat, writeVec3 } from '../../math/flat.js';
import { IDENTITY, newQuat, relativeRotation } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';
import type { Pose } from '../../rig/pose.js';
import type { Rig } from '../../rig/rig.js';
import type { Mapper, MapperOptions } from '../mapper.js';
import { Clearance } from './clearance.js';
import { aimLimbs, LimbTwists } from './limb-turns.js';
import type { HumanoidPlan } from './plan.js';
import { Stride } from './stride.js';
import { Tips } from './tips.js';
import { FOR_CLIPS, FOR_TRACKERS } from './tuning.js';

const local = newQuat();
const place = newVec3();

/** Gives each bone of the character the turn, the change in world rotation from T-pose, of its part of the Body. */
class HumanoidMapper implements Mapper {
  /** By the Body's main joints, and by driven bone. */
  private readonly jointTurns = Array.from({ length: MAIN_JOINT_COUNT }, () => newQuat());
  private readonly boneTurns: readonly quat[];
  private readonly twists: LimbTwists;
  private readonly stride: Stride;
  private readonly clearance: Clearance;
  private readonly tips: Tips;
  private readonly bent: Int32Array;

  constructor(
    private readonly rig: Rig,
    private readonly plan: HumanoidPlan,
    private readonly options: MapperOptions,
  ) {
    this.boneTurns = plan.driven.map(() => newQuat());
    this.twists = new LimbTwists([
      ...new Set(plan.driven.flatMap(({ from, twist }) => (twist === undefined ? [] : from))),
    ]);
    this.stride = new Stride(plan);
    this.clearance = new Clearance(plan, this.stride.footing);
    this.tips = new Tips(plan, this.boneTurns, this.clearance);
    this.bent = new Int32Array(plan.driven.length);
  }

  map(out: Pose, body: Body, step: number): void {
    const { jointTurns, options } = this;
    for (let joint = 0; joint < MAIN_JOINT_COUNT; joint++) quat.copy(jointTurns[joint], body.joints[joint].rotation);
    aimLimbs(jointTurns, body);
    this.stride.place(jointTurns, body, step, options.tracked && !options.raw ? FOR_TRACKERS : FOR_CLIPS);
    this.twists.measure(jointTurns);
    this.turnBones(out, body);

    const { node, offset, origin, fromWorld, scale } = this.plan.build.hips;
    vec3.add(place, vec3.transformQuat(place, offset, jointTurns[JOINT.pelvis]), this.stride.position);
    this.clearance.raise(place, this.boneTurns, body, step);
    vec3.transformQuat(place, vec3.subtract(place, place, origin), fromWorld);
    writeVec3(out.translations, node, vec3.divide(place, place, scale));

    const count = this.tips.bend(this.bent, body, step, this.stride.footing.isFresh);
    for (let index = 0; index < count; index++) this.writeLocal(out.rotations, this.bent[index]);
  }

  reset(): void {
    this.twists.reset();
    this.stride.reset();
  }

  private turnBones({ rotations }: Pose, { joints }: Body): void {
    const { jointTurns, boneTurns } = this;
    const { driven } = this.plan;
    const { restRotations } = this.rig;
    for (let index = 0; index < driven.length; index++) {
      const { node, parent, from, to, share, twist } = driven[index];
      const above: ReadonlyQuat = parent < 0 ? IDENTITY : boneTurns[parent];
      const turn = boneTurns[index];
      if (from >= MAIN_JOINT_COUNT) {
        const isSeen = joints[from].confidence > 0;
        quat.copy(turn, isSeen ? joints[from].rotation : above);
        if (!isSeen) {
          for (let at = node * 4; at < node * 4 + 4; at++) rotations[at] = restRotations[at];
          continue;
        }
      } else if (twist !== undefined) this.twists.share(turn, jointTurns[from], from, twist);
      else if (share > 0) quat.slerp(turn, jointTurns[from], jointTurns[to], share);
      else quat.copy(turn, jointTurns[from]);
      this.writeLocal(rotations, index);
    }
  }

  private writeLocal(rotations: Float64Array, index: number): void {
    const { node, parent, before, after } = this.plan.driven[index];
    const above: ReadonlyQuat = parent < 0 ? IDENTITY : this.boneTurns[parent];
    const turn = this.boneTurns[index];
    quat.multiply(local, quat.multiply(local, before, relativeRotation(local, above, turn)), after);
    // Of the two quaternions for a rotation, the one nearer the last frame's, so that keys interpolate.
    const at = node * 4;
    const nearness =
      local[0] * rotations[at] +
      local[1] * rotations[at + 1] +
      local[2] * rotations[at + 2] +
      local[3] * rotations[at + 3];
    writeQuat(rotations, node, quat.scale(local, local, (nearness < 0 ? -1 : 1) / Math.sqrt(quat.sqrLen(local))));
  }
}

export function createHumanoidMapper(rig: Rig, plan: HumanoidPlan, options: MapperOptions): Mapper {
  return new HumanoidMapper(rig, plan, options);
}
