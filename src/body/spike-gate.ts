import { quat, vec3 } from 'gl-matrix';
import { angleBetweenRotations, newQuat } from '../math/rotations.js';
import { newVec3 } from '../math/vectors.js';
import type { Body } from './body.js';
import { JOINT_NAMES } from './joints.js';

/** A joint may be this many metres from where it was heading, plus what a hard acceleration (m/s²) adds, up to a cap. */
const NOISE = 0.11;
const ACCELERATION = 120;
const WIDEST_GATE = 0.26;
/** A segment may turn this many radians, plus this many a second. */
const TURN_NOISE = 0.4;
const TURN_SPEED = 14;
/** A jump that lasts longer than this many seconds is real. */
const LONGEST_SPIKE = 0.075;

const expected = newVec3();

/** Puts a joint that leaps further than a body can back where it was heading, unless it stays there. */
export class SpikeGate {
  private readonly tracks = JOINT_NAMES.map(() => ({
    position: newVec3(),
    velocity: newVec3(),
    age: Infinity,
    rotation: newQuat(),
    rotationAge: Infinity,
  }));

  filter({ joints }: Body, step: number): void {
    for (let index = 0; index < joints.length; index++) {
      const joint = joints[index];
      const track = this.tracks[index];
      const age = (track.age += step);
      track.rotationAge += step;
      if (joint.confidence === 0) continue;

      vec3.scaleAndAdd(expected, track.position, track.velocity, Math.min(age, LONGEST_SPIKE));
      const gate = Math.min(WIDEST_GATE, NOISE + (ACCELERATION * step * step) / 2);
      const leapt =
        vec3.distance(joint.position, expected) > gate && vec3.distance(joint.position, track.position) > gate;
      if (leapt && age <= LONGEST_SPIKE) {
        vec3.copy(joint.position, expected);
      } else {
        if (leapt || age === Infinity) vec3.zero(track.velocity);
        else if (age > 0)
          vec3.scale(track.velocity, vec3.subtract(expected, joint.position, track.position), 1 / Math.max(age, 0.02));
        vec3.copy(track.position, joint.position);
        track.age = 0;
      }

      if (!joint.hasRotation) continue;
      const spun = angleBetweenRotations(track.rotation, joint.rotation) > TURN_NOISE + TURN_SPEED * step;
      if (spun && track.rotationAge <= LONGEST_SPIKE) {
        quat.copy(joint.rotation, track.rotation);
      } else {
        quat.copy(track.rotation, joint.rotation);
        track.rotationAge = 0;
      }
    }
  }

  reset(): void {
    for (const track of this.tracks) track.age = track.rotationAge = Infinity;
  }
}
