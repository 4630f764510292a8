import { quat, vec3, type ReadonlyVec3 } from 'gl-matrix';
import { minus, scaled } from '../../../math/new-vectors.js';
import { fromRotationVector, newQuat, rotationFromUpAndLeft, unrotate } from '../../../math/rotations.js';
import { lerp, smoothstep } from '../../../math/scalars.js';
import { newVec3 } from '../../../math/vectors.js';
import { endOf, type Limb } from '../../../recognise/creature/anatomy.js';
import type { Elbow } from '../../../recognise/creature/elbow.js';
import { pivotOf, WORLD, type Linkage } from '../../../ik/linkage.js';
import { DirectionTask, RotationTask, vectorTask } from '../../../ik/tasks.js';
import type { Term } from '../../../ik/term.js';
import type { Aim, Scene } from './aim.js';
import type { LimbGeometry } from '../../../tracking/geometry.js';

/** Against 1 for each segment's direction. */
const HINGE_WEIGHT = 0.015;
const HAND_WEIGHT = 0.03;
/** The hinge has this share of its weight in a bent limb, and all of it as the cosine of the bend goes through this. */
const BENT_SHARE = 0.1;
const STRAIGHTENING = [0.9, 0.995];
/** The cosine of half a wrist's turn, below which the turn fades out. */
const HALF_ROUND = 0.4;

const turn = newQuat();
const turnVector = newVec3();

/** A limb, by its index, that copies one of the performer's. */
export interface CopyingLimb {
  readonly limb: number;
  readonly elbow: Elbow;
  readonly source: LimbGeometry;
}

/** From a limb's shoulder or hip to its elbow or knee, and from there to `end`. */
export function segmentLengths({ axes }: Linkage, { axis, shoulder, ankle }: Elbow, end = ankle): number[] {
  return [shoulder, end].map(({ at }) => vec3.distance(at, axes[axis].origin));
}

/** Points a limb's two segments as the performer's point, and turns an arm's hand as theirs turns on the forearm. */
export class CopyLimb implements Aim {
  readonly terms: Term[];
  private readonly upper: DirectionTask;
  private readonly lower: DirectionTask;
  private readonly hinge: DirectionTask;
  private readonly hand?: RotationTask;
  /** From the performer's forearm in T-pose to the character's at home. */
  private readonly forearm = newQuat();

  /** The directions are kept in the world, or else against the chest or pelvis that the limb hangs from. */
  constructor(
    { anatomy: { linkage } }: Scene,
    limb: Limb,
    private readonly elbow: Elbow,
    private readonly source: LimbGeometry,
    private readonly inWorld: boolean,
  ) {
    const reference = inWorld ? WORLD : limb.parent;
    const middle = pivotOf(linkage, elbow.axis);
    const end = limb.isLeg ? elbow.ankle : elbow.wrist;
    const { direction } = linkage.axes[elbow.axis];
    // A leg faces forward even if its file lets the knee fold only the wrong way.
    const hinge = scaled(
      direction,
      (limb.isLeg && Math.abs(direction[1]) > Math.SQRT1_2 ? Math.sign(direction[1]) : elbow.folds) || 1,
    );
    this.upper = new DirectionTask(linkage, elbow.shoulder, middle, 1, reference);
    this.lower = new DirectionTask(linkage, middle, end, 1, reference);
    this.hinge = vectorTask(linkage, middle.frame, hinge, 0, limb.parent);
    this.terms = [this.upper, this.lower, this.hinge];
    if (endOf(limb) === elbow.axis || limb.isLeg) return;

    this.hand = new RotationTask(linkage, endOf(limb), HAND_WEIGHT, elbow.axis);
    this.terms.push(this.hand);
    quat.conjugate(turn, rotationFromUpAndLeft(turn, source.restDirection, source.restHinge));
    quat.multiply(this.forearm, rotationFromUpAndLeft(this.forearm, minus(end.at, middle.at), hinge), turn);
  }

  aim(): void {
    const { source } = this;
    this.point(this.upper, source.upper);
    this.point(this.lower, source.lower);
    unrotate(this.hinge.target, source.hinge, source.anchor);
    // A bent limb shows its own plane. A straight one needs telling, or it is free to spin.
    const straightness = smoothstep(STRAIGHTENING[0], STRAIGHTENING[1], vec3.dot(source.upper, source.lower));
    this.hinge.weight = this.elbow.folds === 0 ? 0 : HINGE_WEIGHT * lerp(BENT_SHARE, 1, straightness);
    if (!this.hand) return;
    // A wrist turned half round could go either way, so the turn fades out before it gets there.
    const wristRotation = source.wristRotation(turn);
    const half = Math.min(1, Math.abs(wristRotation[3]));
    const angle = 2 * Math.acos(half) * smoothstep(0, HALF_ROUND, half) * Math.sign(wristRotation[3]);
    vec3.scale(turnVector, vec3.normalize(turnVector, vec3.copy(turnVector, wristRotation)), angle);
    fromRotationVector(this.hand.target, vec3.transformQuat(turnVector, turnVector, this.forearm));
  }

  private point(task: DirectionTask, direction: ReadonlyVec3): void {
    if (this.inWorld) vec3.copy(task.target, direction);
    else unrotate(task.target, direction, this.source.anchor);
  }
}
