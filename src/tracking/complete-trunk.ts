import { quat, vec3 } from 'gl-matrix';
import { newQuat, rotationFromUpAndLeft } from '../math/rotations.js';
import { LEFT, newVec3, UP } from '../math/vectors.js';
import type { Body, BodyJoint } from '../body/body.js';
import { FIGURE_OFFSETS, poseFigure } from '../body/figure.js';
import { JOINT } from '../body/joints.js';

const FIGURE = poseFigure().joints;
const TRUNK_HEIGHT = FIGURE[JOINT.left_shoulder].position[2] - FIGURE[JOINT.pelvis].position[2];
const SHOULDER_WIDTH = 2 * FIGURE[JOINT.left_shoulder].position[1];

const top = newVec3();
const bottom = newVec3();
const up = newVec3();
const shoulders = newVec3();
const hips = newVec3();
const across = newVec3();
const scratch = newVec3();
const turn = newQuat();

const seen = (joint: BodyJoint): boolean => joint.confidence > 0;

/** The middle of a pair of joints, or else `single`. Returns the confidence: 0 if neither was seen. */
function middleOf(out: vec3, left: BodyJoint, right: BodyJoint, single: BodyJoint): number {
  const pair = Math.min(left.confidence, right.confidence);
  if (pair > 0) vec3.lerp(out, left.position, right.position, 0.5);
  else vec3.copy(out, single.position);
  return pair || single.confidence;
}

function directionAcross(out: vec3, left: BodyJoint, right: BodyJoint): boolean {
  if (!seen(left) || !seen(right)) return false;
  return vec3.squaredLength(vec3.normalize(out, vec3.subtract(out, left.position, right.position))) > 0;
}

function place(joint: BodyJoint, from: vec3, to: vec3, share: number, confidence: number): void {
  if (seen(joint)) return;
  vec3.lerp(joint.position, from, to, share);
  joint.confidence = confidence;
}

function turnTo(joint: BodyJoint, upward: vec3, left: vec3): void {
  if (!joint.hasRotation) rotationFromUpAndLeft(joint.rotation, upward, left);
}

/**
 * Fills in the pelvis, spine and head from whichever of them, the hips and the shoulders were seen. A joint that lies
 * between seen ones takes their confidence. Returns the performer's size, as a multiple of the average adult's.
 */
export function completeTrunk({ joints }: Body): number {
  const [pelvis, torso, chest, neck, head] = joints;
  const leftShoulder = joints[JOINT.left_shoulder];
  const rightShoulder = joints[JOINT.right_shoulder];
  const topConfidence = middleOf(top, leftShoulder, rightShoulder, seen(neck) ? neck : chest);
  const bottomConfidence = middleOf(bottom, joints[JOINT.left_hip], joints[JOINT.right_hip], pelvis);
  const hasShoulders = directionAcross(shoulders, leftShoulder, rightShoulder);
  const hasHips = directionAcross(hips, joints[JOINT.left_hip], joints[JOINT.right_hip]);
  if (!hasShoulders) vec3.copy(shoulders, hasHips ? hips : LEFT);
  if (!hasHips) vec3.copy(hips, shoulders);

  if (topConfidence === 0 || bottomConfidence === 0) {
    // Half a trunk, as of someone seated, is taken to be upright.
    const size = hasShoulders ? vec3.distance(leftShoulder.position, rightShoulder.position) / SHOULDER_WIDTH : 1;
    if (topConfidence === 0 && bottomConfidence === 0) vec3.copy(bottom, FIGURE_OFFSETS[JOINT.pelvis]);
    if (topConfidence > 0) vec3.scaleAndAdd(bottom, top, UP, -TRUNK_HEIGHT * size);
    else vec3.scaleAndAdd(top, bottom, UP, TRUNK_HEIGHT * size);
  }
  const size = vec3.distance(top, bottom) / TRUNK_HEIGHT || 1;
  const confidence = Math.min(topConfidence, bottomConfidence);
  place(pelvis, bottom, top, 0, bottomConfidence);
  place(neck, bottom, top, 1.08, topConfidence);
  place(torso, pelvis.position, neck.position, 0.4, confidence);
  place(chest, torso.position, neck.position, 0.5, confidence);

  // Trackers disagree on where the spine's joints lie, but agree on the line from the hips to the shoulders.
  vec3.subtract(up, top, bottom);
  turnTo(pelvis, up, hips);
  turnTo(torso, up, vec3.add(across, hips, shoulders));
  turnTo(chest, up, shoulders);
  if (!seen(head)) {
    vec3.transformQuat(
      scratch,
      FIGURE_OFFSETS[JOINT.head],
      quat.copy(turn, neck.hasRotation ? neck.rotation : chest.rotation),
    );
    vec3.scaleAndAdd(head.position, neck.position, scratch, size);
  }
  turnTo(neck, vec3.subtract(scratch, head.position, neck.position), shoulders);
  if (!head.hasRotation) quat.copy(head.rotation, neck.rotation);
  return size;
}
