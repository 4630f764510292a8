// One foot of a biped, from heel strike to swing. Lengths and speeds are an adult's, in metres and seconds.
import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { JOINT } from '../../body/joints.js';
import { fromRotationVector, newQuat, rotationBetween, toRotationVector, twistAngle } from '../../math/rotations.js';
import { approachShare, clamp, DEGREE, lerp, smoothstep, unwrapAngle } from '../../math/scalars.js';
import { DOWN, FORWARD, LEFT, newVec3, UP } from '../../math/vectors.js';
import { ADULT_LEG } from '../../recognise/humanoid/units.js';
import type { Foot } from '../../tracking/feet.js';
import type { Measures } from '../../tracking/measures.js';
import { extentOf, Sole, type SoleShape } from './sole.js';

/** A swinging sole clears the floor by the first height, and by the second at this speed. */
const [LEAST_CLEARANCE, FULL_CLEARANCE, FULL_SPEED] = [0.019, 0.028, 2.5];
/** A foot's height comes from the floor, and not from its leg's directions, until it has risen this far. */
const NEAR_FLOOR = 0.06;
/** The floor shapes a foot's tilt until it has risen this far. */
const LEVELLING = 0.15;
/** The time in which a lifted foot returns to the performer's pose. */
const RELEASE = 0.07;
/** A foot that is held this far from the performer's pose takes a step of its own, of this time and height. */
const [MOST_PULL, OWN_STEP, OWN_LIFT] = [0.14, 0.3, 0.04];
/** So does one that is held this share of that far for about this time. */
const [LASTING_PULL, PATIENCE] = [0.45, 0.5];
/** A planted foot that tilts by less than this is flat. */
const NEARLY_FLAT = 5 * DEGREE;
/** Nobody stands on a heel for long: toes that stay up through these seconds are a skeleton's error. */
const ON_HEEL = [0.15, 0.4];
/** A foot that is longer or higher than this tilts less than the performer's, or it would lever its leg up. */
const [LONGEST_FOOT, HIGHEST_ANKLE] = [0.21, 0.14];
/** Toes bend up by no more than this. */
const MOST_TOE_BEND = 45 * DEGREE;
/** A tracker's planted foot turns only once it is this far from where it is said to point, and then in this time. */
const [SWIVEL, PIVOT] = [20 * DEGREE, 0.2];
/** It points outward from the hips' heading by an angle in this range. */
const TOE_OUT = [0, 30 * DEGREE];
/** The time over which a tracker's foot, which it sees worst, is averaged. */
const STEADYING = 0.11;
/** A foot trails as it goes through these distances behind its hip. */
const TRAILING = [0.05, 0.2];
/** Cosines of a shin's angle from the vertical. Someone who kneels or lies does not stand on their soles. */
const [LEVEL_SHIN, UPRIGHT_SHIN] = [0.2, 0.55];

const [tilt, left, free] = Array.from({ length: 3 }, () => newVec3());
const [level, turn] = [newQuat(), newQuat()];

export class FootCycle {
  /** The mapper sets these: from the middle of the hips to the hip, and to where the performer's directions put the ankle. */
  readonly hip = newVec3();
  readonly span = newVec3();
  /** Where the ankle should be in the world, and how the foot and its toes should be turned from flat. */
  readonly ankle = newVec3();
  readonly turn = newQuat();
  readonly toeTurn = newQuat();
  readonly sole: Sole;
  /** How firmly it is held, from 0 to 1. */
  hold = 0;
  /** How far its leg is upright enough to stand on it. */
  standing = 1;
  /** The height of its lowest point. */
  height = 0;
  /** How far the ankle is from where the leg's directions would put it. */
  private readonly pull = newVec3();
  private started = false;
  private yaw = 0;
  private plantedFor = 0;
  /** From 0 to 1 through a step of its own. */
  private phase = 1;
  private readonly outward: number;
  /** The pull, averaged. */
  private lasting = 0;
  private readonly size: number;
  private readonly tiltShare: number;

  constructor(
    readonly source: Foot,
    shape: SoleShape,
    private readonly legLength: number,
    /** The character's size against an adult's, as it looks. */
    private readonly clearanceSize: number,
  ) {
    this.sole = new Sole(shape, legLength);
    this.size = legLength / ADULT_LEG;
    this.outward = source.ankle === JOINT.left_ankle ? 1 : -1;
    const [ahead, depth] = [shape.toes?.joint[0] ?? extentOf(shape, FORWARD), extentOf(shape, DOWN)];
    this.tiltShare = Math.min(
      1,
      (LONGEST_FOOT * this.size) / Math.hypot(ahead, depth),
      (HIGHEST_ANKLE * this.size) / depth,
    );
  }

  get isStepping(): boolean {
    return this.phase < 1;
  }

  /** Turns the foot and its toes after the performer's, as the floor allows. `shin` is a unit vector down it. */
  orient(foot: ReadonlyQuat, toes: ReadonlyQuat, shin: ReadonlyVec3, measures: Measures): void {
    const { step, isNoisy } = measures;
    const isFresh = measures.isFresh || !this.started;
    const { contact, lift } = this.source;
    this.phase = isFresh ? 1 : Math.min(1, this.phase + step / OWN_STEP);
    this.hold = contact * (1 - smoothstep(0, 0.25, Math.min(this.phase, 1 - this.phase)));
    this.plantedFor = contact * ((isFresh ? ON_HEEL[0] : this.plantedFor) + step);
    const standing = (this.standing = smoothstep(LEVEL_SHIN, UPRIGHT_SHIN, -shin[2]));
    const near = standing * Math.max(contact, 1 - smoothstep(0, LEVELLING, lift));

    // The foot as a turn about the vertical, and then a roll and a pitch. Its toes go down as the pitch rises.
    quat.multiply(level, rotationBetween(level, vec3.transformQuat(tilt, UP, foot), UP), foot);
    toRotationVector(tilt, quat.multiply(turn, quat.conjugate(turn, level), foot));
    let pitch = tilt[1] * this.tiltShare;
    if (pitch < 0) pitch *= 1 - contact * smoothstep(ON_HEEL[0], ON_HEEL[1], this.plantedFor);
    pitch -= contact * NEARLY_FLAT * Math.tanh(pitch / NEARLY_FLAT);
    vec3.set(tilt, (1 - near) * tilt[0], lerp(this.tiltShare * tilt[1], isNoisy ? this.heelRise() : pitch, near), 0);
    const { yaw } = measures.geometry;
    const toeOut = this.outward * unwrapAngle(twistAngle(level, UP) - yaw);
    const swivel = unwrapAngle(
      yaw + this.outward * lerp(toeOut, clamp(toeOut, TOE_OUT[0], TOE_OUT[1]), isNoisy ? near : 0) - this.yaw,
    );
    const slack = isNoisy ? SWIVEL * this.hold * standing : 0;
    const share = isFresh || !isNoisy ? 1 : approachShare(step, PIVOT * Math.max(0.2, this.hold) * near + 1e-6);
    this.yaw += share * (isFresh ? swivel : swivel - clamp(swivel, -slack, slack));
    quat.multiply(turn, quat.setAxisAngle(level, UP, this.yaw), fromRotationVector(turn, tilt));
    quat.normalize(
      this.turn,
      quat.slerp(this.turn, this.turn, turn, isFresh || !isNoisy ? 1 : approachShare(step, STEADYING)),
    );

    // Toes lie on the floor as the heel rises.
    quat.multiply(turn, quat.conjugate(turn, foot), toes);
    const ownBend = isNoisy ? 0 : twistAngle(turn, LEFT);
    const dip = Math.asin(clamp(-vec3.transformQuat(left, FORWARD, this.turn)[2], 0, 1));
    const pressed = Math.max(contact, 1 - smoothstep(0, LEVELLING, lift));
    quat.rotateY(this.toeTurn, this.turn, lerp(ownBend, -Math.min(dip, MOST_TOE_BEND), pressed));
    this.sole.turnTo(this.turn, this.toeTurn);
  }

  /** A tracker shows no roll of the foot. But one that trails, and whose ankle has risen, is on its toes. */
  private heelRise(): number {
    const { span, hip, yaw, source } = this;
    const behind = ((hip[0] - span[0]) * Math.cos(yaw) + (hip[1] - span[1]) * Math.sin(yaw)) / this.size;
    const rise = Math.min(source.lift / LONGEST_FOOT, Math.sin(MOST_TOE_BEND));
    return this.tiltShare * Math.asin(rise) * smoothstep(TRAILING[0], TRAILING[1], behind);
  }

  /** The height at which it should be by the floor alone. */
  private wantedHeight(): number {
    return (1 - this.source.contact) * this.source.lift * this.size;
  }

  /** The height of hips, at this place over the floor, that leaves the foot there and the knee bent as the performer's, or the leg `reach` long. */
  hipsHeight(hips: ReadonlyVec3, isFresh: boolean, reach = Math.sqrt(vec3.sqrDist(this.span, this.hip))): number {
    const { hip, span, ankle, sole } = this;
    const across =
      (ankle[0] - sole.rolled[0] - hips[0] - hip[0]) ** 2 + (ankle[1] - sole.rolled[1] - hips[1] - hip[1]) ** 2;
    const swung = Math.sqrt(Math.max(0, reach * reach - across)) - hip[2];
    const share = isFresh ? 0 : this.hold * smoothstep(LEVEL_SHIN, UPRIGHT_SHIN, (hip[2] - span[2]) / this.legLength);
    return this.wantedHeight() + sole.depth + lerp(-span[2], swung, share);
  }

  /** Moves the ankle on from the last frame: it rolls while it is held, and otherwise goes with the leg. */
  place(hips: ReadonlyVec3, other: FootCycle, { step, isFresh }: Measures, isHeld: boolean): void {
    const { ankle, pull, hold, size, sole, source } = this;
    vec3.add(free, hips, this.span);
    const kept = 1 - approachShare(step, RELEASE);
    for (let axis = 0; axis < 2; axis++) {
      const stayed = ankle[axis] - sole.rolled[axis] - free[axis];
      pull[axis] = isFresh || !this.started || !isHeld ? 0 : lerp(kept * pull[axis], stayed, hold);
    }
    this.started = true;
    const strain = Math.sqrt(pull[0] ** 2 + pull[1] ** 2) / (MOST_PULL * size);
    this.lasting = hold * lerp(this.lasting, strain / LASTING_PULL, approachShare(step, PATIENCE));
    if (Math.max(strain, this.lasting) > 1 && hold > 0.5 && other.hold > 0.5 && !this.isStepping && !other.isStepping)
      this.phase = 0;
    if (strain > 2) vec3.scale(pull, pull, 2 / strain);

    const clearance = lerp(LEAST_CLEARANCE, FULL_CLEARANCE, smoothstep(0, FULL_SPEED, source.speed));
    const least =
      Math.max(smoothstep(0, 0.8, 1 - hold) * clearance, OWN_LIFT * Math.sin(Math.PI * this.phase)) *
      this.clearanceSize;
    const grounding = Math.max(source.contact, 1 - smoothstep(0, NEAR_FLOOR, source.lift));
    this.height = Math.max(least, lerp(free[2] - sole.depth, this.wantedHeight(), grounding));
    vec3.set(ankle, free[0] + pull[0], free[1] + pull[1], this.height + sole.depth);
  }
}
