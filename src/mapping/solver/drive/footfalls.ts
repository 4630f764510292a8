import { vec3 } from 'gl-matrix';
import { approachShare, clamp, smoothstep } from '../../../math/scalars.js';
import { newVec3 } from '../../../math/vectors.js';
import type { Performer, PerformerLimb } from './performer.js';

// Lengths here are shares of the performer's leg, and speeds are legs a second.
/** A foot slower than the first is planted, and one faster than the second is swinging. */
const [STILL, SWINGING] = [0.25, 0.8];
/** The same for its height. */
const [LOW, RAISED] = [0.06, 0.16];
/** A planted foot that wanders no further than this is taken to stay put. */
const WANDER = 0.03;
/** A foot this fast was misplaced. It is not planted for these seconds, while the character finds its pose again. */
const [IMPOSSIBLE, RECOVERY] = [20, 0.3];
/** The highest that a standing ankle can be. */
const HIGHEST_ANKLE = 0.25;

const moved = newVec3();

/** Draws `held` across the floor towards `free`, just enough to be within `slack` of it. */
export function drag(held: vec3, free: vec3, slack: number): void {
  const x = free[0] - held[0];
  const y = free[1] - held[1];
  const distance = Math.sqrt(x * x + y * y);
  if (distance <= slack) return;
  for (let k = 0; k < 2; k++) held[k] += (free[k] - held[k]) * (1 - slack / distance);
}

/** One of the performer's feet. Metres. */
export class Footfall {
  /** From 0 in the air to 1 when planted. */
  contact = 0.5;
  /** Above where it would stand. */
  lift = 0.5;
  speed = 0.5;
  /** How far it went across the floor since the last frame, without a planted foot's wandering. */
  readonly travel = newVec3();
  /** Seconds until it is trusted again. */
  private doubt = 0.5;
  private readonly last = newVec3();
  private readonly held = newVec3();
  private readonly velocity = newVec3();

  constructor(readonly leg: PerformerLimb) {}

  start(): void {
    vec3.copy(this.last, this.leg.end);
    vec3.copy(this.held, this.leg.end);
    vec3.zero(this.velocity);
    this.speed = 0;
    this.doubt = 0;
  }

  isInDoubt(): boolean {
    return this.doubt > 0;
  }

  update(ground: number, legLength: number, step: number): void {
    const { end } = this.leg;
    if (step > 0) {
      vec3.scale(moved, vec3.subtract(moved, end, this.last), 1 / (step * legLength));
      const isGlitch = !(vec3.squaredLength(moved) < IMPOSSIBLE * IMPOSSIBLE);
      this.doubt = isGlitch ? RECOVERY : this.doubt - step;
      if (isGlitch) vec3.zero(moved);
      vec3.lerp(this.velocity, this.velocity, moved, approachShare(step, 0.04));
      // The average is not fooled by noise, and the latest step is quicker to show that a foot has landed.
      this.speed = Math.sqrt(Math.min(vec3.squaredLength(this.velocity), vec3.squaredLength(moved)));
    }
    vec3.copy(this.last, end);

    const height = Math.max(0, end[2] - ground);
    this.lift = height * smoothstep(0.01, 0.08, height / legLength);
    this.contact = (1 - smoothstep(STILL, SWINGING, this.speed)) * (1 - smoothstep(LOW, RAISED, height / legLength));
    this.contact *= 1 - smoothstep(0, RECOVERY / 2, this.doubt);
    vec3.copy(moved, this.held);
    drag(this.held, end, WANDER * legLength * this.contact);
    vec3.subtract(this.travel, this.held, moved);
  }
}

/** The performer's size, where their floor is, and which feet are on it. */
export class Footfalls {
  readonly left: Footfall;
  readonly right: Footfall;
  /** Steadier than any one frame's. Metres. */
  legLength = 0.5;
  /** The height of a standing ankle. */
  ground = 0.5;
  private level = 0.5;
  private seen = 0;

  constructor(private readonly performer: Performer) {
    this.left = new Footfall(performer.limbs.left_leg);
    this.right = new Footfall(performer.limbs.right_leg);
  }

  update(step: number, isFirst: boolean): void {
    const { left, right } = this;
    const length = clamp((left.leg.length + right.leg.length) / 2, 0.05, 50);
    const lowest = left.leg.end[2] < right.leg.end[2] ? left : right;
    const height = lowest.leg.end[2];
    if (isFirst) {
      this.seen = 0;
      this.legLength = length;
      this.level = height > HIGHEST_ANKLE * length ? 0.1 * length : height;
      left.start();
      right.start();
    }
    this.seen += step;
    const believed = clamp(length, 0.8 * this.legLength, 1.25 * this.legLength);
    this.legLength += (believed - this.legLength) * approachShare(step, Math.min(this.seen, 3) + 1e-3);

    // The lower foot shows where the floor is whenever it is still under the performer, or lower than was thought.
    const stands = height < HIGHEST_ANKLE * this.legLength || this.performer.stature() > 0.7;
    const stillness = stands ? 1 - smoothstep(STILL / 2, SWINGING / 2, lowest.speed) : 0;
    const change = clamp(height - this.level, -0.1 * this.legLength, 0.1 * this.legLength);
    this.level += change * (change < 0 ? approachShare(step, 0.05) : stillness * approachShare(step, 0.2));
    // A foot below the floor is a tracker's error, which is not remembered.
    this.level = Math.max(this.level, 0);
    this.ground = Math.min(this.level, height);
    left.update(this.ground, this.legLength, step);
    right.update(this.ground, this.legLength, step);
  }

  of(leg: PerformerLimb): Footfall {
    return leg === this.left.leg ? this.left : this.right;
  }
}
