import { vec3 } from 'gl-matrix';
import { newVec3 } from '../math/vectors.js';
import type { JointName } from './joints.js';
import type { TrackerLayout } from './layouts.js';

/** One person as a file has them: x, y, z and confidence for each joint of a layout, in the file's units and axes. */
export type Points = Float64Array;

export function createPoints(layout: TrackerLayout): Points {
  return new Float64Array(4 * layout.joints.length);
}

/** Trackers write zeros or no numbers for a joint that they do not see, so such a joint keeps confidence 0. */
export function setPoint(points: Points, index: number, x: number, y: number, z: number, confidence = 1): void {
  if (!Number.isFinite(x + y + z) || (x === 0 && y === 0 && z === 0)) return;
  points[4 * index] = x;
  points[4 * index + 1] = y;
  points[4 * index + 2] = z;
  points[4 * index + 3] = confidence;
}

/** `valueOf` gives each joint's x, y and z, and as its axis 3 the confidence, or NaN for none. */
export function pointsOf(layout: TrackerLayout, valueOf: (joint: number, axis: number) => number): Points {
  const points = createPoints(layout);
  for (let joint = 0; joint < layout.joints.length; joint++) {
    const confidence = valueOf(joint, 3);
    setPoint(points, joint, valueOf(joint, 0), valueOf(joint, 1), valueOf(joint, 2), confidence >= 0 ? confidence : 1);
  }
  return points;
}

export function isAnySeen(points: Points): boolean {
  for (let at = 3; at < points.length; at += 4) if (points[at] > 0) return true;
  return false;
}

/** A joint, or the middle of the pair of shoulders or hips. */
export type Place = JointName | 'shoulders' | 'hips';

/** The indices of the two points whose middle is a place; for a joint, its own index twice. */
export function pointsAt(layout: TrackerLayout, place: Place): readonly [number, number] | undefined {
  const pair = place === 'hips' ? 'hip' : 'shoulder';
  const names = place === 'hips' || place === 'shoulders' ? [`left_${pair}`, `right_${pair}`] : [place, place];
  const [a, b] = names.map((name) => layout.joints.findIndex(([, joint]) => joint === name));
  return a < 0 || b < 0 ? undefined : [a, b];
}

/** Writes the middle of two points, and returns whether both were seen. */
export function middleOf(out: vec3, points: Points, pair: readonly [number, number]): boolean {
  const a = 4 * pair[0];
  const b = 4 * pair[1];
  vec3.set(out, (points[a] + points[b]) / 2, (points[a + 1] + points[b + 1]) / 2, (points[a + 2] + points[b + 2]) / 2);
  return points[a + 3] > 0 && points[b + 3] > 0;
}

/** Finds places in a layout's points. A place that was not seen is undefined. */
export function locatorOf(layout: TrackerLayout): (points: Points, place: Place) => vec3 | undefined {
  const pairs = new Map<Place, ReturnType<typeof pointsAt>>();
  return (points, place) => {
    if (!pairs.has(place)) pairs.set(place, pointsAt(layout, place));
    const pair = pairs.get(place);
    const position = newVec3();
    return pair && middleOf(position, points, pair) ? position : undefined;
  };
}

/** One coordinate of each joint that was seen. */
export function coordinatesOf(points: Points, axis: number): number[] {
  const values: number[] = [];
  for (let at = 0; at < points.length; at += 4) if (points[at + 3] > 0) values.push(points[at + axis]);
  return values;
}

/** Along how many axes a person has hardly any extent. */
export function flatAxes(points: Points): number {
  const extents = [0, 1, 2]
    .map((axis) => coordinatesOf(points, axis))
    .map((values) => Math.max(...values) - Math.min(...values));
  return extents.filter((extent) => extent < 0.02 * Math.max(...extents)).length;
}
