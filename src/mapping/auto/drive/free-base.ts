import { quat, vec3 } from 'gl-matrix';
import { fromRotationVector, newQuat, relativeRotation, toRotationVector } from '../../../math/rotations.js';
import { approachShare } from '../../../math/scalars.js';
import { newVec3 } from '../../../math/vectors.js';
import { legsOf } from '../anatomy/anatomy.js';
import { mean } from '../anatomy/geometry.js';
import { FloorBarrier } from '../ik/barriers.js';
import { Frames } from '../ik/frames.js';
import { axesBetween, BASE, commonAncestor } from '../ik/linkage.js';
import { PointTask, RotationTask } from '../ik/tasks.js';
import type { Term } from '../ik/term.js';
import type { Aim, Scene } from './aim.js';
import type { Footfalls } from './footfalls.js';

/** The share of the performer's tilt that a body on more than two legs takes. */
const TILT = 0.35;
/** Planted feet carry a biped away from the performer's scaled path. This share of that is let stand at a time. */
const DRIFT_KEPT = 0.85;

const turn = newQuat();
const change = newQuat();
const tilt = newVec3();
const shift = newVec3();
const hips = new Float64Array(3);

/** Carries a legged character after the performer, scaled to its legs. */
export class FreeBase implements Aim {
  readonly terms: Term[];
  /** The character's metres for each of the performer's. */
  scale = 0.5;
  /** The performer's hips, scaled. */
  readonly path = newVec3();
  /** The length that stands for the performer's leg. */
  readonly legLength: number;
  private readonly place: PointTask;
  private readonly pelvis: RotationTask;
  private readonly chest?: RotationTask;
  private readonly isBiped: boolean;
  private readonly height: number;
  private readonly hipAxes: Int32Array;
  private readonly drift = newVec3();

  /** Where legs copy the performer's, they settle where the hips go, and the path only guides them. */
  constructor(
    private readonly scene: Scene,
    private readonly footfalls: Footfalls,
    readonly floor: number,
    private readonly legsLead: boolean,
  ) {
    const { anatomy } = scene;
    const { linkage, limbs } = anatomy;
    const legs = legsOf(anatomy);
    this.hipAxes = Int32Array.from(axesBetween(linkage, anatomy.hips.frame, BASE)).reverse();
    this.isBiped = legs.length === 2;
    this.height = Math.max(
      0.05 * linkage.size,
      new Frames(linkage, anatomy.rest).locate(hips, anatomy.hips)[2] - floor,
    );
    const spans = legs.flatMap(({ elbow }) => {
      const knee = linkage.axes[elbow?.axis ?? BASE].origin;
      return elbow ? vec3.distance(elbow.shoulder.at, knee) + vec3.distance(knee, elbow.ankle.at) : [];
    });
    this.legLength = legsLead ? mean(spans) : this.height;
    this.place = new PointTask(linkage, anatomy.hips, this.legLength, legsLead ? 0.3 : 6);
    if (legsLead) this.place.emphasis[2] = 0.3;
    this.pelvis = new RotationTask(linkage, anatomy.hips.frame, this.isBiped ? 3 : 5);
    this.terms = [this.place, this.pelvis, new FloorBarrier(linkage, anatomy.hips, 0.12 * this.height)];
    const arms = limbs.filter((limb) => !limb.isLeg && limb.side !== 0).map((limb) => limb.parent);
    if (!this.isBiped || arms.length === 0) return;
    this.chest = new RotationTask(linkage, commonAncestor(linkage, arms), 1.5);
    this.terms.push(this.chest);
  }

  aim(frames: Frames, _step: number, isFirst: boolean): void {
    const { performer, neutral, anatomy } = this.scene;
    const { footfalls, path } = this;
    this.scale = this.legLength / footfalls.legLength;
    vec3.copy(shift, path);
    vec3.scale(path, performer.position, this.scale);
    const stature = (performer.position[2] - footfalls.ground) / footfalls.legLength;
    path[2] = this.height + this.legLength * (stature - Math.min(1, neutral.stature()));
    if (!this.legsLead) path[2] = Math.max(path[2], 0.45 * this.height);
    if (isFirst) vec3.zero(this.drift);
    vec3.scaleAndAdd(this.place.target, path, this.drift, DRIFT_KEPT);

    quat.conjugate(change, this.pelvis.target);
    if (this.isBiped) quat.copy(this.pelvis.target, performer.pelvis);
    else {
      relativeRotation(turn, performer.heading, performer.chest);
      vec3.scale(tilt, turn, 2 * turn[3] * TILT);
      toRotationVector(hips, relativeRotation(turn, neutral.heading, neutral.chest));
      fromRotationVector(turn, vec3.scaleAndAdd(tilt, tilt, hips, -TILT));
      quat.multiply(this.pelvis.target, performer.heading, turn);
    }
    if (this.chest) quat.copy(this.chest.target, performer.chest);

    // The solver starts from the last pose moved as the performer moved, so no turn or jump is too big for it.
    if (isFirst) {
      vec3.copy(shift, path);
      quat.copy(turn, this.pelvis.target);
    } else {
      vec3.add(shift, vec3.subtract(shift, path, shift), frames.locate(hips, anatomy.hips));
      quat.multiply(change, this.pelvis.target, change);
      quat.normalize(turn, quat.multiply(turn, change, frames.rotationOf(turn, BASE)));
    }
    frames.setBase(shift, turn);
    frames.update(this.hipAxes);
    vec3.add(shift, shift, vec3.subtract(tilt, shift, frames.locate(hips, anatomy.hips)));
    frames.setBase(shift, turn);
    frames.update();
  }

  settle(frames: Frames, step: number): void {
    if (!this.legsLead) return;
    vec3.subtract(shift, frames.locate(hips, this.scene.anatomy.hips), this.path);
    vec3.lerp(this.drift, this.drift, shift, approachShare(step, 0.1));
  }
}
