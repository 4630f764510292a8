// A gait for any number of legs, by Cruse's rule: a foot lifts only while its neighbours around the body are down. That
// makes four legs trot and six go by tripods. Each foot lands where Raibert's rule puts it, half a stance ahead.
import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { approachShare, clamp, lerp, smoothstep, unwrapAngle } from '../../math/scalars.js';
import { LEFT, newVec3 } from '../../math/vectors.js';
import { ADULT_LEG } from '../../recognise/humanoid/units.js';
import type { Measures } from '../../tracking/measures.js';
import { Travel } from './travel.js';

/** Seconds of an adult's swing, which goes with the root of the height as a pendulum's does; and its bounds. */
const [ADULT_SWING, QUICKEST_SWING, SLOWEST_SWING] = [0.31, 0.2, 0.5];
/** Hurrying shortens a swing to this share. */
const HURRIED = 0.7;
/** As shares of the body's height: the longest stance, and how high a foot lifts in a step of that length. */
const [LONGEST_STANCE, LIFT] = [0.55, 0.17];
/** A foot steps once it is this share of the longest stance from its place: while moving, and to tidy up at rest. */
const [STRAIN, TIDY] = [0.35, 0.16];
/** A foot goes along with another that steps, if it has this share of a reason of its own. */
const COMPANY = 0.4;
/** A foot moves over the floor only through this part of its swing, so that it never scrapes. */
const CARRIED = [0.12, 0.88];
/** Metres a second of an adult's brisk walk, which the legs must be able to keep up with. */
const BRISK = 1.5;
/** Seconds in which the body follows the performer's way, and over which its velocity is averaged. */
const [FOLLOWING, VELOCITY_MEMORY] = [0.1, 0.12];
/** Seconds in which a leg passes between the gait and the performer. */
const HANDOVER = 0.25;

const home = newVec3();
const ORIGIN = newVec3();

export class GaitFoot {
  /** Over the floor, with its height above it. */
  readonly place = newVec3();
  /** The heading at which it was put down. */
  yaw = 0;
  /** From 0 to 1 through a swing; 1 while it is down. */
  phase = 1;
  /** Whether it came down in this frame. */
  hasLanded = false;
  /** The driver sets this: how far from its place it really landed. */
  readonly miss = newVec3();
  /** The driver sets these: how far the performer should have the leg, and whether their own foot is stepping. */
  wish = 0;
  isCued = false;
  /** How far the performer has the leg, from 0 to 1. */
  freedom = 0;
  strain = 0;
  wasCued = false;
  height = 0;
  readonly from = newVec3();
  neighbours: readonly GaitFoot[] = [];

  /** `stance` is where it stands at rest, from the hips. */
  constructor(readonly stance: ReadonlyVec3) {}

  /** From 0 on the floor to 1 at the top of a swing. */
  get arc(): number {
    return this.phase < 1 ? Math.sin(Math.PI * this.phase) : 0;
  }

  get isDown(): boolean {
    return this.phase >= 1 && this.freedom === 0;
  }
}

export class Gait {
  /** The hips over the floor, and their heading. */
  readonly place = newVec3();
  yaw = 0;
  /** From 0 at rest to 1 at a walk. */
  pace = 0;
  readonly feet: readonly GaitFoot[];
  private readonly travel = new Travel();
  /** How far the body has fallen behind the performer's way, where its legs could not keep up. */
  private readonly behind = newVec3();
  private readonly velocity = newVec3();
  private turning = 0;
  private readonly byStrain: GaitFoot[];
  private readonly swing: number;
  /** How many swings a stance lasts, and the speed that this allows. */
  private readonly beats: number;
  readonly topSpeed: number;
  private readonly radius: number;

  /** `height` is the hips' at rest. Without a `scale`, it travels in proportion, or as far as its legs can. */
  constructor(
    stances: readonly ReadonlyVec3[],
    private readonly height: number,
    private readonly options: { readonly scale?: number; readonly turn: boolean },
  ) {
    this.feet = stances.map((stance) => new GaitFoot(stance));
    this.byStrain = [...this.feet];
    const middle = stances.reduce((sum, [x]) => sum + x, 0) / stances.length;
    const bearing = ({ stance }: GaitFoot): number => Math.atan2(stance[1], stance[0] - middle);
    const ring = this.feet.toSorted((a, b) => bearing(a) - bearing(b));
    ring.forEach(
      (foot, at) => (foot.neighbours = [at + 1, at + ring.length - 1].map((next) => ring[next % ring.length])),
    );
    this.swing = clamp(ADULT_SWING * Math.sqrt(height / ADULT_LEG), QUICKEST_SWING, SLOWEST_SWING);
    this.beats = 1 + (stances.length % 2);
    this.topSpeed = (LONGEST_STANCE * height) / (this.beats * this.swing);
    this.radius = Math.max(...stances.map((stance) => vec3.length(stance)), 1e-3 * height);
  }

  /** `flight` is how far a jump lifts all the feet. */
  update(measures: Measures, flight: number, isFresh: boolean): void {
    const { step } = measures;
    const [x, y] = this.place;
    this.moveBody(measures, isFresh);
    const speed = Math.sqrt(vec3.sqrLen(this.velocity)) + Math.abs(this.turning) * this.radius;
    this.pace = smoothstep(0.05, 0.5, speed / this.topSpeed);
    const swing = this.swing * clamp(this.topSpeed / speed, HURRIED, 1);
    const lead = (this.beats * swing) / 2;
    const longest = LONGEST_STANCE * this.height;
    const aloft = smoothstep(0, 0.1 * LIFT * this.height, flight);

    for (const foot of this.feet) {
      const { place, from } = foot;
      const wasDown = foot.isDown && !isFresh;
      if (isFresh) [foot.phase, foot.freedom] = [1, foot.wish];
      foot.freedom = clamp(foot.wish, foot.freedom - step / HANDOVER, foot.freedom + step / HANDOVER);
      const loose = isFresh ? 1 : approachShare(step * smoothstep(0.05, 0.3, foot.freedom), HANDOVER / 4);
      for (const point of [place, from]) {
        point[0] += aloft * (this.place[0] - x);
        point[1] += aloft * (this.place[1] - y);
      }
      if (foot.phase < 1) {
        foot.phase = Math.min(1, foot.phase + step / swing);
        const carried = smoothstep(CARRIED[0], CARRIED[1], foot.phase);
        vec3.lerp(place, from, this.homeOf(foot, (1 - foot.phase) * swing + lead), carried);
        foot.yaw = lerp(foot.yaw, this.yaw, carried);
      } else if (loose > 0) {
        vec3.lerp(place, place, this.homeOf(foot, lead), loose);
        foot.yaw = lerp(foot.yaw, this.yaw, loose);
      }
      foot.hasLanded = foot.isDown && !wasDown;
      place[2] = 0;
      const distance = Math.sqrt(vec3.sqrDist(place, this.homeOf(foot, lead)));
      foot.wasCued &&= foot.isCued;
      foot.strain = foot.isDown
        ? distance / (lerp(TIDY, STRAIN, this.pace) * longest) + Number(foot.isCued && !foot.wasCued)
        : 0;
      place[2] =
        flight + Math.max(foot.arc * foot.height, 0.5 * LIFT * this.height * smoothstep(0, 0.15, foot.freedom));
    }
    this.lift(longest);
  }

  /** Starts the steps that are due, the most strained first. */
  private lift(longest: number): void {
    if (this.feet.every(({ strain }) => strain < 1)) return;
    let needed = 1;
    for (const foot of this.byStrain.sort((a, b) => b.strain - a.strain)) {
      if (foot.strain < needed || foot.neighbours.some((other) => other.phase < 1 && other.freedom === 0)) continue;
      needed = COMPANY;
      foot.phase = 0;
      foot.wasCued = foot.isCued;
      foot.height =
        LIFT *
        this.height *
        lerp(0.5, 1, Math.min(1, Math.sqrt(vec3.sqrDist(foot.place, this.homeOf(foot, 0))) / (longest / 2)));
      vec3.copy(foot.from, foot.place);
    }
  }

  private moveBody(measures: Measures, isFresh: boolean): void {
    const { place, travel, behind, velocity, options } = this;
    const { step, size } = measures;
    travel.update(measures, options.scale ?? Math.min(this.height / ADULT_LEG, this.topSpeed / BRISK) / size);
    const yaw = options.turn ? measures.geometry.yaw : 0;
    if (isFresh) {
      vec3.set(place, travel.place[0], travel.place[1], 0);
      [this.yaw, this.turning] = [yaw, 0];
      for (const vector of [behind, velocity]) vec3.zero(vector);
    }
    if (isFresh || step <= 0) return;
    // Legs that cannot step sideways would otherwise roll the body over, little by little.
    vec3.rotateZ(home, LEFT, ORIGIN, this.yaw);
    for (const { miss } of this.feet) {
      vec3.scaleAndAdd(behind, behind, home, -vec3.dot(miss, home) / this.feet.length);
      vec3.zero(miss);
    }
    const share = approachShare(step, FOLLOWING) / step;
    const fastest = this.topSpeed / HURRIED;
    vec3.set(
      home,
      (travel.place[0] - behind[0] - place[0]) * share,
      (travel.place[1] - behind[1] - place[1]) * share,
      0,
    );
    const kept = Math.min(1, fastest / Math.sqrt(vec3.sqrLen(home)));
    vec3.scaleAndAdd(behind, behind, home, (1 - kept) / share);
    vec3.scaleAndAdd(place, place, vec3.scale(home, home, kept), step);
    const turning = clamp(unwrapAngle(yaw - this.yaw) * share, -fastest / this.radius, fastest / this.radius);
    this.yaw += turning * step;
    vec3.lerp(velocity, velocity, home, approachShare(step, VELOCITY_MEMORY));
    this.turning = lerp(this.turning, turning, approachShare(step, VELOCITY_MEMORY));
  }

  /** Where a foot would stand at rest, under where the body will be in that many seconds. */
  private homeOf({ stance }: GaitFoot, seconds: number): vec3 {
    vec3.rotateZ(home, stance, ORIGIN, this.yaw + this.turning * seconds);
    return vec3.scaleAndAdd(home, vec3.add(home, home, this.place), this.velocity, seconds);
  }
}
