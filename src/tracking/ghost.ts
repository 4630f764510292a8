import { vec3 } from 'gl-matrix';
import { newVec3 } from '../math/vectors.js';
import type { Body } from '../body/body.js';
import { JOINT } from '../body/joints.js';

const HALVINGS = 4;
/** A real torso never keeps exactly still for this many seconds. This catches a ghost that was there before we were. */
const LONGEST_STILLNESS = 1;
/** Metres in one frame that show that someone is back. */
const ALIVE = 5e-4;

/** Notices the skeleton that NITE goes on sending after its user has left: its torso's step halves each frame. */
export class GhostDetector {
  private readonly torso = newVec3(NaN);
  private move = NaN;
  private halvings = 0;
  private movedAt = NaN;
  private ghost = false;

  isGhost(body: Body, time: number): boolean {
    const { position } = body.joints[JOINT.torso];
    const move = vec3.distance(position, this.torso);
    const halved = Math.abs(move / this.move - 0.5) < 0.05;
    this.halvings = halved ? this.halvings + 1 : 0;
    if (move !== 0) this.movedAt = time;
    if (this.halvings >= HALVINGS || time - this.movedAt > LONGEST_STILLNESS) this.ghost = true;
    else if (move > ALIVE && move > this.move) this.ghost = false;
    vec3.copy(this.torso, position);
    this.move = move;
    return this.ghost;
  }
}
