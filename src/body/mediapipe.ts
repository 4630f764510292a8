// MediaPipe's 33 pose landmarks. They have y down and z away from the camera; the world ones are metres from the hips.
import { vec3 } from 'gl-matrix';
import { rotationFromUpAndLeft } from '../math/rotations.js';
import { newVec3 } from '../math/vectors.js';
import { createBody, PICTURED_JOINTS, type Body } from './body.js';
import { keepFootDown } from './ground.js';
import { indexOfLabel } from './joint-labels.js';
import { JOINT, JOINT_NAMES, SIDES, type Side } from './joints.js';
import { MEDIAPIPE, type TrackerLayout } from './layouts.js';
import { createPoints, middleOf, setPoint, type Points } from './points.js';

export interface Landmark {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly visibility?: number;
}

/** Below these visibilities a pair of leg joints, and any single landmark, is out of view and only MediaPipe's guess. */
const LEGS_VISIBLE = 0.5;
const VISIBLE = 0.15;
/** A usual webcam's, which sees 70° across, in lengths of the picture's longer side. */
export const FOCAL_LENGTH = 0.72;

const LEG_PAIRS = (['hip', 'knee', 'ankle', 'toe'] as const).map((joint) =>
  SIDES.map((side) => JOINT[`${side}_${joint}`]),
);
const PICTURED = PICTURED_JOINTS.map((joint) => MEDIAPIPE.joints.findIndex(([, name]) => name === JOINT_NAMES[joint]));
/** The face, shoulders and hips: they are seldom out of view, and hardly move in depth. */
const STEADY = [0, 7, 8, 11, 12, 23, 24];

const [ears, eyes, nose, left, front, up] = Array.from({ length: 6 }, () => newVec3());

/**
 * Returns what completes a Body from a layout's landmarks, given in the world: the head and hands, which lie between
 * landmarks, and legs that are out of view. `swapped` exchanges the labels' sides.
 */
export function landmarkFinisher(layout: TrackerLayout, swapped = false): (body: Body, points: Points) => void {
  const at = (side: Side, label: string): number =>
    indexOfLabel(layout, `${(side === 'left') === swapped ? 'right' : 'left'}_${label}`);
  const [earPair, eyePair] = ['ear', 'eye'].map((label) => [at('left', label), at('right', label)] as const);
  const noseIndex = indexOfLabel(layout, 'nose');
  const hands = SIDES.map((side) => ({
    joint: JOINT[`${side}_hand`],
    pair: [at(side, 'index'), at(side, 'pinky')] as const,
  }));
  const confidenceOf = (points: Points, [a, b]: readonly [number, number]): number =>
    Math.min(points[4 * a + 3], points[4 * b + 3]);
  return ({ joints }, points) => {
    for (const { joint, pair } of hands) {
      if (!middleOf(front, points, pair)) continue;
      vec3.copy(joints[joint].position, front);
      joints[joint].confidence = confidenceOf(points, pair);
    }
    let inView = true;
    for (const [a, b] of LEG_PAIRS) {
      // One visible leg keeps the other, which MediaPipe places well behind it.
      inView &&= Math.max(joints[a].confidence, joints[b].confidence) >= LEGS_VISIBLE;
      if (!inView) joints[a].confidence = joints[b].confidence = 0;
    }
    if (!middleOf(ears, points, earPair)) return;
    const head = joints[JOINT.head];
    vec3.copy(head.position, ears);
    head.confidence = confidenceOf(points, earPair);
    if (!middleOf(eyes, points, eyePair) || !middleOf(nose, points, [noseIndex, noseIndex])) return;
    // A level head has its ears at the height of the point between the eyes and the tip of the nose.
    vec3.subtract(front, vec3.lerp(front, eyes, nose, 0.5), ears);
    middleOf(left, points, [earPair[0], earPair[0]]);
    vec3.cross(up, front, vec3.subtract(left, left, ears));
    head.hasRotation = vec3.squaredLength(up) > 0;
    if (head.hasRotation) rotationFromUpAndLeft(head.rotation, up, left);
  };
}

/**
 * Moves world landmarks from the hips to where the picture shows them, in metres from the camera. `aspect` is the
 * picture's width over its height.
 */
export function addTravel(world: Points, image: Points, aspect: number): void {
  const seen = STEADY.filter((index) => world[4 * index + 3] > 0 && image[4 * index + 3] > 0);
  const mean = (points: Points, axis: number): number =>
    seen.reduce((sum, index) => sum + points[4 * index + axis], 0) / seen.length;
  const [worldX, worldY, imageX, imageY] = [mean(world, 0), mean(world, 1), mean(image, 0), mean(image, 1)];
  let [inWorld, inImage] = [0, 0];
  for (const index of seen) {
    inWorld += Math.hypot(world[4 * index] - worldX, world[4 * index + 1] - worldY);
    inImage += Math.hypot(aspect * (image[4 * index] - imageX), image[4 * index + 1] - imageY);
  }
  const pictureHeight = inWorld / inImage;
  if (!(pictureHeight > 0 && pictureHeight < 100)) return;
  for (let at = 0; at < world.length; at += 4) {
    world[at] += (imageX - 0.5) * aspect * pictureHeight - worldX;
    world[at + 1] += (imageY - 0.5) * pictureHeight - worldY;
    world[at + 2] += FOCAL_LENGTH * Math.max(aspect, 1) * pictureHeight;
  }
}

/** A Body's `picture`, from the image landmarks. */
export function pictureOf(image: Points, aspect: number): number[] {
  const focalLength = FOCAL_LENGTH * Math.max(aspect, 1);
  return PICTURED.flatMap((index) => [
    ((image[4 * index] - 0.5) * aspect) / focalLength,
    (0.5 - image[4 * index + 1]) / focalLength,
  ]);
}

/** The picture's width over its height, from how it stretches the world landmarks. */
export function aspectBetween(world: Points, image: Points): number {
  const spread = (points: Points, axis: number): number =>
    STEADY.reduce(
      (sum, a) => sum + STEADY.reduce((inner, b) => inner + Math.abs(points[4 * a + axis] - points[4 * b + axis]), 0),
      0,
    );
  return (spread(world, 0) / spread(image, 0)) * (spread(image, 1) / spread(world, 1));
}

function pointsOf(landmarks: readonly Landmark[], others?: readonly Landmark[]): Points {
  const points = createPoints(MEDIAPIPE);
  landmarks.slice(0, MEDIAPIPE.joints.length).forEach(({ x, y, z, visibility }, index) => {
    setPoint(points, index, x, y, z, visibility ?? others?.[index]?.visibility ?? 1);
  });
  return points;
}

let finish: ReturnType<typeof landmarkFinisher> | undefined;

/**
 * A Body from the world landmarks of an unmirrored picture. With the picture's own landmarks the performer also
 * travels; without them they stay on the spot.
 *
 * @example
 * const body = bodyFromLandmarks(results.poseWorldLandmarks, { image: results.poseLandmarks, aspect: 640 / 480 });
 */
export function bodyFromLandmarks(
  world: readonly Landmark[],
  { image, aspect, id }: { image?: readonly Landmark[]; aspect?: number; id?: string } = {},
): Body {
  const body = createBody(id);
  const points = pointsOf(world, image);
  if (image) {
    const picture = pointsOf(image);
    const shape = aspect ?? aspectBetween(points, picture);
    addTravel(points, picture, shape);
    if (shape > 0 && shape < Infinity) body.picture = pictureOf(picture, shape);
  }
  MEDIAPIPE.joints.forEach(([, name], index) => {
    const [x, y, z, visibility] = points.subarray(4 * index, 4 * index + 4);
    const confidence = visibility >= VISIBLE ? Math.min(visibility, 1) : 0;
    points.set([-z, x, -y, confidence], 4 * index);
    if (!name) return;
    vec3.set(body.joints[JOINT[name]].position, -z, x, -y);
    body.joints[JOINT[name]].confidence = confidence;
  });
  (finish ??= landmarkFinisher(MEDIAPIPE))(body, points);
  if (!image) keepFootDown(body);
  return body;
}
