import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { level, minus } from '../../../math/new-vectors.js';
import { newQuat, unrotate } from '../../../math/rotations.js';
import { smoothstep } from '../../../math/scalars.js';
import { newVec3 } from '../../../math/vectors.js';
import { endOf, type Limb } from '../../../recognise/creature/anatomy.js';
import { FloorBarrier } from '../../../ik/barriers.js';
import { Frames } from '../../../ik/frames.js';
import { PointTask, RotationTask } from '../../../ik/tasks.js';
import type { Term } from '../../../ik/term.js';
import type { Aim, Scene } from './aim.js';
import { drag, type Footfalls } from './footfalls.js';
import type { FreeBase } from './free-base.js';
import type { LimbPart, Performer } from './performer.js';
import { Displacement, lengthOf } from './relative-limb.js';

/** Against the base's 6 for its place. */
const [PLANTED_WEIGHT, SWINGING_WEIGHT] = [60, 1];
/** How far a planted foot's target may wander before the foot is dragged after it, as a share of the leg. */
const SLACK = 0.1;

/** The leg whose steps a foot takes. Until its arm is raised, a forefoot trots with the opposite leg. */
const PACERS = { left_leg: 'left_leg', right_leg: 'right_leg', left_arm: 'right_leg', right_arm: 'left_leg' } as const;

const free = newVec3();
const before = newVec3();

/** Moves a foot over the floor from where it stands at rest, and holds it still while it is down. */
export class SteppingLeg implements Aim {
  readonly terms: Term[];
  private readonly place: PointTask;
  private readonly flat?: RotationTask;
  private readonly displacement: Displacement;
  /** At rest: across the floor from the hips, and above the floor. */
  private readonly stance: ReadonlyVec3;
  private readonly height: number;
  private readonly restRotation: ReadonlyQuat;
  private readonly length: number;
  private readonly pacer: LimbPart;

  constructor(
    private readonly scene: Scene,
    leg: Limb,
    part: LimbPart,
    private readonly gain: number,
    private readonly base: FreeBase,
    private readonly footfalls: Footfalls,
  ) {
    const { linkage, rest, hips } = scene.anatomy;
    const frames = new Frames(linkage, rest);
    const tip = { frame: endOf(leg), at: leg.tip };
    const foot = frames.locate(newVec3(), tip);
    this.stance = level(minus(foot, frames.locate(newVec3(), hips)));
    this.height = foot[2] - base.floor;
    this.restRotation = frames.rotationOf(newQuat(), tip.frame);
    this.pacer = PACERS[part];
    this.length = lengthOf(scene, leg);
    this.displacement = new Displacement(scene, leg, part, gain);
    this.place = new PointTask(linkage, tip, this.length, PLANTED_WEIGHT);
    this.terms = [this.place, new FloorBarrier(linkage, tip, this.height - 0.005 * this.length)];
    if (!leg.elbow || leg.elbow.ankle.frame === tip.frame) return;
    this.flat = new RotationTask(linkage, tip.frame, 0);
    this.terms.push(this.flat);
  }

  aim(_frames: Frames, _step: number, isFirst: boolean): void {
    const { performer, neutral } = this.scene;
    const { base, place, gain, displacement, footfalls } = this;
    const footfall = footfalls.of(performer.limbs[this.pacer]);
    const isArm = !displacement.source.isLeg;
    // At the base's own scale, the foot stays put while the performer's does.
    vec3.subtract(free, this.footOf(free, performer), this.footOf(before, neutral));
    vec3.scale(free, free, base.scale * (isArm ? 1 : gain));
    const flight = Math.min(footfalls.left.lift, footfalls.right.lift) * base.scale;
    const lift = 0.7 * (footfall.lift * base.scale - flight);
    free[2] = flight + (isArm ? Math.min(lift, 0.1 * this.length) : lift * gain);
    let { contact } = footfall;
    if (isArm) {
      const raised = smoothstep(0.03, 0.15, displacement.measure(before)[2] / this.length);
      before[2] += flight;
      vec3.lerp(free, free, before, raised);
      contact *= 1 - raised;
    }
    const height = this.height + free[2];
    vec3.add(free, vec3.transformQuat(free, vec3.add(free, free, this.stance), performer.heading), base.path);
    drag(place.target, free, isFirst ? 0 : SLACK * this.length * contact);
    place.target[2] = height;
    place.weight = SWINGING_WEIGHT + PLANTED_WEIGHT * contact * contact;
    if (!this.flat) return;
    quat.multiply(this.flat.target, performer.heading, this.restRotation);
    this.flat.weight = 0.01 + contact;
  }

  private footOf(out: vec3, performer: Performer): vec3 {
    return unrotate(out, vec3.subtract(out, performer.limbs[this.pacer].end, performer.position), performer.heading);
  }
}
