import { vec3 } from 'gl-matrix';
import type { Body } from '../body/body.js';
import { AT_EASE, poseFigure } from '../body/figure.js';
import { JOINT } from '../body/joints.js';
import { approachShare, clamp, lerp } from '../math/scalars.js';
import { newVec3 } from '../math/vectors.js';
import { ADULT_LEG } from '../recognise/humanoid/units.js';
import { Feet } from './feet.js';
import { BodyGeometry } from './geometry.js';
import { Touches } from './touches.js';

/** Seconds over which the length of the legs, and the velocity of the hips, are averaged. */
const LENGTH_MEMORY = 2;
const VELOCITY_MEMORY = 0.1;
/** One frame's length counts only within this factor of what is known. */
const LENGTH_DOUBT = 1.25;
/** Metres. Shorter legs than this are a source's fault. */
const SHORTEST_LEG = 0.01;

/** The joints of the trunk and legs that a performer can rest on, and how high each then is, in an adult's metres. */
const RESTS = [JOINT.pelvis, JOINT.chest, JOINT.head, JOINT.left_knee, JOINT.right_knee];
const REST_HEIGHTS = [0.14, 0.14, 0.14, 0.08, 0.08];

/** All that is worked out about one performer, once a frame, for every mapper. It never looks ahead. */
export class Measures {
  /**
   * Every main joint has a finite position and rotation, made up from its neighbours where its confidence is 0. The
   * others count only where theirs is above 0.
   */
  body: Body = poseFigure(AT_EASE);
  readonly geometry = new BodyGeometry();
  /** The same performer standing at ease: an average adult, until calibration. A new one is a new object. */
  neutralBody: Body = this.body;
  readonly neutral = new BodyGeometry().update(this.body);

  /** Seconds since the last frame: never negative, and 0 where there was none. */
  step = 0;
  /** Whether no earlier frame counts, as after a seek. */
  isFirst = true;
  /** The same, or the performer has leapt further than anyone can, as from the T-pose that many clips open with. */
  isFresh = true;
  /** Whether the Body is a tracker's, whose feet waver. */
  isNoisy = false;
  /** Where a webcam is, along whose line of sight the Body is least sure. */
  camera: vec3 | undefined;

  /** In metres, steadier than any one frame's; and the same against an adult's. */
  legLength = ADULT_LEG;
  size = 1;
  readonly feet = new Feet();
  readonly touches = new Touches();
  /** How far the hips went since the last frame, in metres, and their velocity. */
  readonly moved = newVec3();
  readonly velocity = newVec3();
  /** Over the floor, as an adult's. */
  speed = 0;
  /** How far the trunk, head and knees are from resting on the floor, in an adult's metres. */
  bodyGap = 1;

  private frames = 0;
  private isTimed = false;

  setNeutral(neutral: Body): void {
    this.neutralBody = neutral;
    this.neutral.update(neutral);
  }

  /** The next frame does not continue the last. If it `isTimed`, it keeps its step, and so its speed limits. */
  restart({ isTimed = false } = {}): void {
    this.frames = 0;
    this.isTimed = isTimed;
  }

  /** For a performer who may be someone else. */
  forgetSize(): void {
    this.frames = Math.min(this.frames, 1);
  }

  update(body: Body, step: number, isNoisy = false): this {
    const { geometry, moved, velocity } = this;
    this.body = body;
    this.isNoisy = isNoisy;
    this.isFirst = this.frames === 0;
    this.step = this.isFirst && !this.isTimed ? 0 : step;
    vec3.copy(moved, geometry.hips);
    if (this.isFirst) geometry.yaw = 0;
    geometry.update(body);
    this.measureLegs();

    this.isFresh = this.feet.update(body, this.size, this.step, this);
    vec3.subtract(moved, geometry.hips, moved);
    const share = this.step > 0 ? approachShare(step, VELOCITY_MEMORY) : 0;
    if (this.isFresh) vec3.zero(velocity);
    else if (share > 0) vec3.scaleAndAdd(velocity, vec3.scale(velocity, velocity, 1 - share), moved, share / step);
    this.speed = Math.sqrt(velocity[0] ** 2 + velocity[1] ** 2) / this.size;

    this.bodyGap = Infinity;
    for (let at = 0; at < RESTS.length; at++) {
      const height = (body.joints[RESTS[at]].position[2] - this.feet.floor) / this.size;
      this.bodyGap = clamp(height - REST_HEIGHTS[at], 0, this.bodyGap);
    }
    return this;
  }

  /** Brings `touches` up to date. Only characters with hands need them, so they ask. */
  findTouches(): void {
    this.touches.update(this.body, this.geometry, this.size, this.feet.floor);
  }

  private measureLegs(): void {
    const { left_leg: left, right_leg: right } = this.geometry.limbs;
    const length = (left.length + right.length) / 2;
    if (length < SHORTEST_LEG) return;
    const known = this.frames++ === 0 ? length : this.legLength;
    const share = Math.max(1 / this.frames, approachShare(this.step, LENGTH_MEMORY));
    this.legLength = lerp(known, clamp(length, known / LENGTH_DOUBT, known * LENGTH_DOUBT), share);
    this.size = this.legLength / ADULT_LEG;
  }
}
