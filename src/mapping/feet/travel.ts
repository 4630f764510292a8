import { vec3 } from 'gl-matrix';
import { ANKLE_HEIGHT } from '../../body/figure.js';
import { newVec3 } from '../../math/vectors.js';
import type { Measures } from '../../tracking/measures.js';

/** The way that the performer's hips go, at a character's scale. */
export class Travel {
  /** Over the floor, and above a standing ankle. */
  readonly place = newVec3();
  /** Since the last frame, over the floor. */
  readonly moved = newVec3();
  private started = false;

  /** `scale` is the character's metres for each of the performer's. */
  update({ geometry: { hips }, moved, feet, size, isFresh }: Measures, scale: number): void {
    const { place } = this;
    // Summed a step at a time, so that a better estimate of the performer's size moves nothing.
    if (isFresh || !this.started) vec3.scale(place, hips, scale);
    else vec3.scaleAndAdd(place, place, moved, scale);
    vec3.set(this.moved, moved[0] * scale, moved[1] * scale, 0);
    place[2] = (hips[2] - feet.floor - ANKLE_HEIGHT * size) * scale;
    this.started = true;
  }
}
