import { quat, vec3 } from 'gl-matrix';
import { IDENTITY, newQuat, relativeRotation } from '../math/rotations.js';
import { approachShare, DEGREE, lerp, smoothstep } from '../math/scalars.js';
import { LEFT, newVec3 } from '../math/vectors.js';
import type { Body } from './body.js';
import { measureFace } from './face-measures.js';
import { NeutralLearner } from './face-neutral.js';
import { PRESETS_FROM_SHAPES } from './face-presets.js';
import { shapesOf } from './face-shapes.js';
import { presenceAfter, type Shape } from './holistic-points.js';
import { JOINT } from './joints.js';

/** A weight's small changes are averaged over this many seconds. */
const STEADYING = 0.12;
/** From the first of these sizes to the second, ever more of a change passes at once, as a blink must. */
const DELIBERATE = [0.08, 0.35] as const;
/** Weights are given to this many parts, which keeps messages and takes short. */
const PARTS = 1000;
/** For a full look aside: as far as an avatar's eye bones usually turn, which is less than a person's eyes do. */
const EYE_TURN = 10 * DEGREE;
/** Metres from between the ears. */
const EYES = [
  [JOINT.left_eye, newVec3(0.075, 0.032, 0.02)],
  [JOINT.right_eye, newVec3(0.075, -0.032, 0.02)],
] as const;

/** `left` and `down` are shares of a full look. */
function turnEyes(joints: Body['joints'], left: number, down: number): void {
  const head = joints[JOINT.head];
  for (const [index, offset] of EYES) {
    const eye = joints[index];
    vec3.add(eye.position, head.position, vec3.transformQuat(eye.position, offset, head.rotation));
    quat.rotateY(eye.rotation, quat.rotateZ(eye.rotation, head.rotation, EYE_TURN * left), EYE_TURN * down);
    eye.confidence = head.confidence;
    eye.hasRotation = true;
  }
}

/** Follows one performer's face, and gives their Body the turn of its head and eyes, and its expressions. */
export class FaceTracker {
  private learner = new NeutralLearner();
  private readonly weights = new Map<string, number>();
  /** From the body model's rougher rotation of the head to the face's, so that losing the face does not jerk the head. */
  private readonly correction = newQuat();
  private unseen = Infinity;

  /** `step` is the seconds since the last update. */
  update({ joints, expressions }: Body, mesh: Shape | undefined, step: number): void {
    const head = joints[JOINT.head];
    this.unseen += step;
    if (mesh) relativeRotation(this.correction, head.rotation, this.see(mesh));
    const presence = presenceAfter(this.unseen);
    if (presence === 0) return;
    quat.multiply(head.rotation, head.rotation, quat.slerp(newQuat(), IDENTITY, this.correction, presence));
    head.hasRotation = true;
    const show = (name: string, weight: number): void => void expressions.set(name, Math.round(weight * PARTS) / PARTS);
    for (const [name, weight] of this.weights) show(name, weight * presence);
    const weightOf = (name: string): number => expressions.get(name) ?? 0;
    for (const [preset, , weightFrom] of PRESETS_FROM_SHAPES) show(preset, weightFrom(weightOf));
    turnEyes(joints, weightOf('lookLeft') - weightOf('lookRight'), weightOf('lookDown') - weightOf('lookUp'));
  }

  /** For another performer. */
  forgetNeutral(): void {
    this.learner = new NeutralLearner();
  }

  private see({ points, toCamera }: Shape): quat {
    const { rotation, measures } = measureFace(points);
    const turn = Math.asin(Math.abs(vec3.dot(vec3.transformQuat(newVec3(), LEFT, rotation), toCamera)));
    const shapes = shapesOf(measures, this.learner.learn(measures, this.unseen), turn);
    const steady = approachShare(this.unseen, STEADYING);
    // Under a closing lid the iris is a guess, so the gaze stays where it was.
    const irisSeen = 1 - Math.max(shapes.eyeBlinkLeft, shapes.eyeBlinkRight);
    for (const [name, weight] of Object.entries(shapes)) {
      const last = this.weights.get(name) ?? weight;
      const share = lerp(steady, 1, smoothstep(...DELIBERATE, Math.abs(weight - last)));
      this.weights.set(name, lerp(last, weight, name.startsWith('eyeLook') ? share * irisSeen : share));
    }
    this.unseen = 0;
    return rotation;
  }
}
