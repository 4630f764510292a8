import { quat, vec3, type ReadonlyQuat } from 'gl-matrix';
import { foldTo, spanOf, swingTo } from '../../ik/two-bone.js';
import { lerp, smoothstep } from '../../math/scalars.js';
import { aimAt } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';
import { ADULT_LEG } from '../../recognise/humanoid/units.js';
import type { Measures } from '../../tracking/measures.js';
import { Stride } from '../feet/stride.js';
import type { ContactGroup } from '../solids/contact.js';
import type { Limb } from './limb.js';
import { LimbPair } from './limb-pair.js';
import type { HumanoidPlan } from './plan.js';

/**
 * An adult's metres by which a sole may miss its height. Nobody sees that, whereas a straight knee must bend by 10° to
 * make the leg that much shorter.
 */
const SLACK = 0.004;
/** A flat hand's wrist is this far above the floor, in an adult's metres. */
const PALM_DEPTH = 0.03;
/** How readily a planted leg gives way to the other, against a swinging one. */
const PLANTED_EASE = 0.1;
/** Cosines of a leg's angle from the vertical, through which its miss goes from along the leg to straight up. */
const UPRIGHT = [0.4, 0.7];

/** A knee is kept out of the floor wholly once its leg is no more upright than this. */
const KNEELING = 0.6;

const [span, wanted, shin] = Array.from({ length: 3 }, () => newVec3());

/** Keeps a humanoid's legs apart, and bends them to where the Stride wants its feet. */
export class Legs {
  readonly stride: Stride;
  readonly palmDepth: number;
  private readonly pair: LimbPair | undefined;
  private readonly size: number;

  constructor(
    private readonly plan: HumanoidPlan,
    private readonly limbs: readonly Limb[],
    groups: readonly ContactGroup[],
    private readonly measures: Measures,
  ) {
    this.size = plan.build.legLength / ADULT_LEG;
    this.palmDepth = PALM_DEPTH * this.size;
    this.stride = new Stride(plan.build, measures, plan.plant && plan.travel);
    if (groups.length > 0) this.pair = new LimbPair(limbs, groups, this.size);
  }

  /** The hip joints are in place about the origin. The depths are those of the trunk and the hands below it. */
  solve(pelvis: ReadonlyQuat, bodyDepth: number, handDepth: number, isFresh: boolean): void {
    const { limbs, stride, measures, pair } = this;
    if (pair) {
      if (isFresh) pair.reset();
      for (let side = 0; side < 2; side++) {
        limbs[side].keep();
        pair.ease[side] = lerp(1, PLANTED_EASE, stride.feet[side].hold);
      }
      pair.begin(pelvis, measures.step);
      pair.solve(pelvis, measures.step);
    }
    stride.bodyDepth = bodyDepth;
    stride.handDepth = handDepth;
    for (let side = 0; side < 2; side++) {
      const { turns, joints, bones, solids } = limbs[side];
      const foot = stride.feet[side];
      limbs[side].place();
      vec3.copy(foot.hip, joints[0]);
      vec3.copy(foot.span, joints[2]);
      foot.orient(turns[2], turns[3], vec3.transformQuat(shin, bones.along, turns[1]), measures);
      // The top of a shin is a knee, on which a character may rest. Its other end is the foot's business.
      for (const placed of solids) if (placed.solid.segment === 0) stride.bodyDepth = -placed.lowest(-stride.bodyDepth);
    }
    stride.place();
    if (this.plan.plant) for (let side = 0; side < 2; side++) this.reach(side);
  }

  private reach(side: number): void {
    const { turns, joints, bones } = this.limbs[side];
    const { hips, feet } = this.stride;
    vec3.subtract(wanted, vec3.subtract(wanted, feet[side].ankle, hips), joints[0]);
    const length = Math.sqrt(vec3.sqrLen(wanted));
    const change = length - Math.sqrt(vec3.sqrLen(spanOf(span, bones, turns[0], turns[1])));
    const slack = SLACK * this.size;
    foldTo(turns[0], turns[1], bones, length - slack * Math.tanh(change / slack));
    // What the leg's length misses goes into the height, so that the foot does not slide.
    const drop = vec3.sqrLen(spanOf(span, bones, turns[0], turns[1])) - wanted[0] ** 2 - wanted[1] ** 2;
    if (drop > 0)
      wanted[2] = lerp(wanted[2], -Math.sqrt(drop), smoothstep(UPRIGHT[0], UPRIGHT[1], -wanted[2] / length));
    swingTo(turns[0], turns[1], bones, wanted);
    if (feet[side].standing < 1) this.liftKnee(side);
    quat.copy(turns[2], feet[side].turn);
    quat.copy(turns[3], feet[side].toeTurn);
  }

  /** Folding a leg that lies or kneels can drive its knee into the floor. This swings it up, and keeps the foot's height. */
  private liftKnee(side: number): void {
    const limb = this.limbs[side];
    const { turns, joints, bones, solids } = limb;
    const { hips, feet } = this.stride;
    limb.place();
    let lowest = -hips[2];
    for (const placed of solids) if (placed.solid.segment < 2) lowest = placed.lowest(lowest);
    const depth = (-hips[2] - lowest) * smoothstep(1, KNEELING, feet[side].standing);
    if (depth <= 0) return;
    setHeight(vec3.subtract(span, joints[1], joints[0]), span[2] + depth);
    aimAt(turns[0], bones.along, vec3.normalize(shin, span));
    setHeight(vec3.subtract(shin, joints[2], joints[1]), shin[2] - depth);
    aimAt(turns[1], bones.along, vec3.normalize(shin, shin));
  }
}

/** Swings a vector in its vertical plane until its z is `height`. */
function setHeight(vector: vec3, height: number): void {
  const level = Math.sqrt(Math.max(0, vec3.sqrLen(vector) - height ** 2) / (vector[0] ** 2 + vector[1] ** 2 + 1e-12));
  vec3.set(vector, level * vector[0], level * vector[1], height);
}
