import { vec3 } from 'gl-matrix';
import type { Body } from '../../body/body.js';
import { FINGERS, JOINT, type Side } from '../../body/joints.js';
import { unrotate } from '../../math/rotations.js';
import { clamp } from '../../math/scalars.js';
import { angleBetween, FORWARD, newVec3 } from '../../math/vectors.js';

/** A Body has no fingertips. The last bone is taken as this share of the one before. */
const LAST_BONE = 0.85;
/** In a fist, the line from knuckle to tip has turned this far from the palm's own, in radians. */
const FIST = 2.6;
/** An adult's index finger, in metres. */
const INDEX_LENGTH = 0.085;

const bone = newVec3();

/** Places are from the wrist: along the open fingers, out of the palm and toward the thumb, so both hands read alike. */
export class PerformerFinger {
  isSeen = false;
  readonly knuckle = newVec3();
  readonly tip = newVec3();
  length = 1;
  /** From 0, straight, to 1 in a fist. */
  curl = 0;
}

export class PerformerHand {
  /** In the order of FINGERS. */
  readonly fingers = FINGERS.map(() => new PerformerFinger());
  private readonly firsts: readonly number[];
  private readonly wrist: number;

  constructor(private readonly side: Side) {
    this.firsts = FINGERS.map((finger) => JOINT[`${side}_${finger}_1`]);
    this.wrist = JOINT[`${side}_wrist`];
  }

  /** Whether the thumb and the index finger are seen, without which nothing can be said. */
  read(body: Body): boolean {
    for (let finger = 0; finger < FINGERS.length; finger++) this.readFinger(body, finger);
    return this.fingers[0].isSeen && this.fingers[1].isSeen;
  }

  /** From the thumb's tip to a finger's, in an adult's metres. */
  pinch(finger: number): number {
    const { fingers } = this;
    return (vec3.distance(fingers[0].tip, fingers[finger].tip) * INDEX_LENGTH) / fingers[1].length;
  }

  private readFinger(body: Body, index: number): void {
    const { joints } = body;
    const finger = this.fingers[index];
    const first = this.firsts[index];
    // Some rigs have two bones to a finger.
    const last = joints[first + 2].confidence > 0 ? first + 2 : first + 1;
    finger.isSeen = joints[first].confidence > 0 && joints[first + 1].confidence > 0;
    if (!finger.isSeen) return;
    const before = joints[last - 1];
    const end = joints[last];
    vec3.scale(bone, vec3.subtract(bone, end.position, before.position), LAST_BONE);
    if (before.hasRotation && end.hasRotation)
      vec3.transformQuat(bone, unrotate(bone, bone, before.rotation), end.rotation);
    finger.length = vec3.length(bone);
    for (let joint = first; joint < last; joint++)
      finger.length += vec3.distance(joints[joint].position, joints[joint + 1].position);
    finger.isSeen = finger.length > 0;
    this.intoHand(vec3.add(finger.tip, end.position, bone), body);
    this.intoHand(vec3.copy(finger.knuckle, joints[first].position), body);
    vec3.subtract(bone, finger.tip, finger.knuckle);
    // A thumb's base moves too freely for its direction to tell, so it curls as it shortens.
    const curl = index === 0 ? 2 * (1 - vec3.length(bone) / finger.length) : angleBetween(bone, FORWARD) / FIST;
    finger.curl = clamp(curl, 0, 1);
  }

  /** In T-pose the fingers point outward, the palm down, and the thumb forward. */
  private intoHand(place: vec3, { joints }: Body): void {
    unrotate(place, vec3.subtract(place, place, joints[this.wrist].position), joints[this.wrist].rotation);
    vec3.set(place, this.side === 'left' ? place[1] : -place[1], -place[2], place[0]);
  }
}
