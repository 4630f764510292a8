import { quat, vec3 } from 'gl-matrix';
import { mean, most } from '../../../math/lists.js';
import { minus } from '../../../math/new-vectors.js';
import { fromRotationVector, newQuat, relativeRotation, toRotationVector } from '../../../math/rotations.js';
import { approachShare, clamp, smoothstep } from '../../../math/scalars.js';
import { LEFT, newVec3 } from '../../../math/vectors.js';
import { girdleOf, legsOf } from '../../../recognise/creature/anatomy.js';
import { FloorBarrier } from '../../../ik/barriers.js';
import { Frames } from '../../../ik/frames.js';
import { axesBetween, BASE } from '../../../ik/linkage.js';
import { PointTask, RotationTask } from '../../../ik/tasks.js';
import type { Term } from '../../../ik/term.js';
import { restOf, type Aim, type Scene } from './aim.js';
import type { Footfalls } from './footfalls.js';
import { lengthOf } from './relative-limb.js';

/** The share of the performer's tilt that a body on more than two legs takes. */
const TILT = 0.35;
/** Planted feet carry a biped away from the performer's scaled path. This share of that is let stand at a time. */
const DRIFT_KEPT = 0.85;
/** In leg lengths. */
const MOST_DRIFT = 0.25;

const turn = newQuat();
const change = newQuat();
const tilt = newVec3();
const shift = newVec3();
const hips = newVec3();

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
  /** Takes out half of any stoop in a biped's build: between its own posture and the performer's. */
  private readonly straightening = newQuat();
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
    // Legs that stand nearly straight have little to stride with.
    const stretch = most(legs.map((leg) => vec3.distance(restOf(anatomy, leg).tip, leg.root) / lengthOf(scene, leg)));
    this.legLength = legsLead ? mean(spans) : this.height * (1 - 0.4 * smoothstep(0.8, 0.95, stretch));
    this.place = new PointTask(linkage, anatomy.hips, this.legLength, legsLead ? 0.3 : 6);
    if (legsLead) this.place.emphasis[2] = 0.3;
    this.pelvis = new RotationTask(linkage, anatomy.hips.frame, this.isBiped ? 3 : 5);
    this.terms = [this.place, this.pelvis, new FloorBarrier(linkage, anatomy.hips, 0.12 * this.height)];
    const arms = limbs.filter((limb) => !limb.isLeg && limb.side !== 0);
    if (!this.isBiped || arms.length === 0) return;
    const chest = girdleOf(anatomy, arms);
    const trunk = minus(chest.at, girdleOf(anatomy, legs).at);
    quat.setAxisAngle(this.straightening, LEFT, -0.5 * clamp(Math.atan2(trunk[0], trunk[2]), -0.25, 0.25));
    this.chest = new RotationTask(linkage, chest.frame, 1.5);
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
    quat.multiply(this.pelvis.target, this.pelvis.target, this.straightening);
    if (this.chest) quat.multiply(this.chest.target, performer.chest, this.straightening);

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
    const { left, right } = this.footfalls;
    if (!this.legsLead || left.isInDoubt() || right.isInDoubt()) return;
    vec3.subtract(shift, frames.locate(hips, this.scene.anatomy.hips), this.path);
    vec3.lerp(this.drift, this.drift, shift, approachShare(step, 0.1));
    const distance = Math.sqrt(vec3.squaredLength(this.drift)) / this.legLength;
    if (distance > MOST_DRIFT) vec3.scale(this.drift, this.drift, MOST_DRIFT / distance);
  }
}
