import { quat } from 'gl-matrix';
import type { Frames } from '../../../ik/frames.js';
import { RotationTask } from '../../../ik/tasks.js';
import type { Term } from '../../../ik/term.js';
import { mean } from '../../../math/lists.js';
import { minus } from '../../../math/new-vectors.js';
import { newQuat } from '../../../math/rotations.js';
import { clamp } from '../../../math/scalars.js';
import { LEFT, newVec3 } from '../../../math/vectors.js';
import { girdleOf, legsOf } from '../../../recognise/creature/anatomy.js';
import { Stride } from '../../feet/stride.js';
import type { Aim } from './aim.js';
import { BaseTasks } from './base-tasks.js';
import type { Bulk } from './bulk.js';
import { segmentLengths, type CopyingLimb } from './copy-limb.js';
import { PlantedFoot } from './planted-foot.js';
import type { Hands } from './hands.js';

/** Against 1 for a segment's direction. The hips hold firm, so that they stay as smooth as the Stride makes them. */
const WEIGHTS = { place: 2500, turn: 3, chest: 1.5 };
/** A stoop in a biped's build, of up to this many radians, is half taken out. */
const MOST_STOOP = 0.25;

const hips = newVec3();

/** Carries a biped whose legs copy the performer's, and plants its feet. */
export class BipedBase implements Aim {
  readonly terms: Term[];
  private readonly base: BaseTasks;
  private readonly chest?: RotationTask;
  private readonly straightening = newQuat();
  private readonly stride: Stride;
  private readonly feet: readonly PlantedFoot[];

  /** `legs` are the left and the right. */
  constructor(
    private readonly bulk: Bulk,
    legs: readonly CopyingLimb[],
    private readonly hands: Hands | undefined,
  ) {
    const { anatomy, measures, plan } = bulk;
    const lengths = legs.map(({ elbow }) => segmentLengths(anatomy.linkage, elbow));
    const legLength = mean(lengths.map(([thigh, shin]) => thigh + shin));
    this.stride = new Stride({ legLength, soles: legs.map(({ limb }) => plan.soles[limb].shape) }, measures);
    this.feet = legs.map((leg, side) => new PlantedFoot(bulk, leg, this.stride.feet[side], legLength));
    this.base = new BaseTasks(anatomy, legLength, WEIGHTS);
    this.terms = [this.base.place, this.base.pelvis, ...this.feet.flatMap(({ terms }) => terms)];

    const arms = anatomy.limbs.filter((limb) => !limb.isLeg && limb.side !== 0);
    if (arms.length === 0) return;
    const chest = girdleOf(anatomy, arms);
    const trunk = minus(chest.at, girdleOf(anatomy, legsOf(anatomy)).at);
    quat.setAxisAngle(this.straightening, LEFT, -clamp(Math.atan2(trunk[0], trunk[2]), -MOST_STOOP, MOST_STOOP) / 2);
    this.chest = new RotationTask(anatomy.linkage, chest.frame, WEIGHTS.chest);
    this.terms.push(this.chest);
  }

  aim(frames: Frames, isFirst: boolean): void {
    const { base, stride, bulk, hands } = this;
    const { geometry } = bulk.measures;
    const isFresh = isFirst || bulk.measures.isFresh;
    quat.multiply(base.pelvis.target, geometry.pelvis, this.straightening);
    if (this.chest) quat.multiply(this.chest.target, geometry.chest, this.straightening);
    bulk.measures.findTouches();
    base.turn(frames, isFresh);

    bulk.place(frames);
    frames.locate(hips, bulk.anatomy.hips);
    stride.bodyDepth = hips[2] - bulk.lowestOfBody(hips[2]);
    stride.handDepth = hands ? hips[2] - hands.lowestFree(frames) : 0;
    for (const foot of this.feet) foot.prepare(frames, hips);
    stride.place();
    base.moveTo(frames, stride.hips, isFresh);
    for (const foot of this.feet) foot.aim(frames);
  }
}
