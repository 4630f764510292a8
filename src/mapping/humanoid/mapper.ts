import { quat, vec3, type ReadonlyQuat } from 'gl-matrix';
import type { Body } from '../../body/body.js';
import { JOINT, MAIN_JOINT_COUNT } from '../../body/joints.js';
import { writeVec3 } from '../../math/flat.js';
import { IDENTITY, newQuat } from '../../math/rotations.js';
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
    // before · above⁻¹ · turn · after, written out: this is the hottest line of retargeting.
    const px = above[3] * turn[0] - above[0] * turn[3] - above[1] * turn[2] + above[2] * turn[1];
    const py = above[3] * turn[1] - above[1] * turn[3] - above[2] * turn[0] + above[0] * turn[2];
    const pz = above[3] * turn[2] - above[2] * turn[3] - above[0] * turn[1] + above[1] * turn[0];
    const pw = above[3] * turn[3] + above[0] * turn[0] + above[1] * turn[1] + above[2] * turn[2];
    const qx = before[0] * pw + before[3] * px + before[1] * pz - before[2] * py;
    const qy = before[1] * pw + before[3] * py + before[2] * px - before[0] * pz;
    const qz = before[2] * pw + before[3] * pz + before[0] * py - before[1] * px;
    const qw = before[3] * pw - before[0] * px - before[1] * py - before[2] * pz;
    const x = qx * after[3] + qw * after[0] + qy * after[2] - qz * after[1];
    const y = qy * after[3] + qw * after[1] + qz * after[0] - qx * after[2];
    const z = qz * after[3] + qw * after[2] + qx * after[1] - qy * after[0];
    const w = qw * after[3] - qx * after[0] - qy * after[1] - qz * after[2];
    // Of the two quaternions for a rotation, the one nearer the last frame's, so that keys interpolate.
    const at = node * 4;
    const nearness = x * rotations[at] + y * rotations[at + 1] + z * rotations[at + 2] + w * rotations[at + 3];
    const scale = (nearness < 0 ? -1 : 1) / Math.sqrt(x * x + y * y + z * z + w * w);
    rotations[at] = x * scale;
    rotations[at + 1] = y * scale;
    rotations[at + 2] = z * scale;
    rotations[at + 3] = w * scale;
  }
}

export function createHumanoidMapper(rig: Rig, plan: HumanoidPlan, options: MapperOptions): Mapper {
  return new HumanoidMapper(rig, plan, options);
}
