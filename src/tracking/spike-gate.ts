import { vec3 } from 'gl-matrix';
import { newVec3 } from '../math/vectors.js';

/** A joint may be this many metres from where it was heading, plus what a hard acceleration (m/s²) adds, up to a cap. */
const NOISE = 0.11;
const ACCELERATION = 120;
const WIDEST_GATE = 0.26;
/** A jump that lasts longer than this many seconds is real. It is then followed at this many m/s. */
const LONGEST_SPIKE = 0.075;
const CATCH_UP_SPEED = 2;

const move = newVec3();

/** Holds a position that leaps further than a joint can, unless it stays there. */
export class PositionGate {
  private readonly position = newVec3();
  private readonly velocity = newVec3();
  /** Seconds since a position was last taken as it came. */
  private age = Infinity;
  /** Until two frames agree, the first is as likely to be the wild one. */
  private isConfirmed = false;

  /** Returns whether the position before this one, which nothing had confirmed, is given up as wild. */
  filter(position: vec3, step: number): boolean {
    const distance = vec3.length(vec3.subtract(move, position, this.position));
    // A joint that is already moving fast may as well stop or turn back as go on.
    const gate =
      Math.min(WIDEST_GATE, NOISE + (ACCELERATION * step * step) / 2) + 2 * vec3.length(this.velocity) * step;
    const wasWild = this.age < Infinity && !this.isConfirmed && distance > gate;
    const fresh = this.age === Infinity || wasWild;
    this.isConfirmed = !fresh;
    const farthest = CATCH_UP_SPEED * step;
    const leapt = !fresh && step <= LONGEST_SPIKE && distance > (this.age > LONGEST_SPIKE ? farthest : gate);
    this.age = leapt ? this.age + step : 0;
    if (leapt) vec3.scaleAndAdd(position, this.position, move, this.age <= LONGEST_SPIKE ? 0 : farthest / distance);
    else if (step > 0) vec3.scale(this.velocity, move, fresh ? 0 : 1 / Math.max(step, 0.02));
    vec3.copy(this.position, position);
    return wasWild;
  }

  reset(): void {
    this.age = Infinity;
    vec3.zero(this.velocity);
  }
}
