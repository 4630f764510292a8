// Reads a dexterous hand as a human one: which digit is the thumb, how the palm lies, and which way the joints curl.
import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { FINGERS } from '../../body/joints.js';
import { best, sum } from '../../math/lists.js';
import { centroid, cross, minus, scaled, unit } from '../../math/new-vectors.js';
import { median } from '../../math/scalars.js';
import { newVec3, rejectAxis } from '../../math/vectors.js';
import { freeRange } from '../../rig/joint-limits.js';
import { createWorldPose, forwardKinematics, type WorldPose } from '../../rig/kinematics.js';
import { applyMimics, createPose } from '../../rig/pose.js';
import type { Rig } from '../../rig/rig.js';
import { tipOf, type Digit } from './digits.js';

export interface Finger extends Pick<Digit, 'node' | 'tip'> {
  readonly knuckle: ReadonlyVec3;
  readonly length: number;
  /** The Rig's joints that move its tip, each with the hand's joint that leads it, by its index among those. */
  readonly movers: readonly { readonly joint: number; readonly leader: number }[];
}

/** Places and directions are in the world of the Rig at rest, in metres. */
export interface FingersPlan {
  readonly kind: 'fingers';
  /** In the order of FINGERS, as far as the hand has them. */
  readonly fingers: readonly Finger[];
  /** Unit vectors: along the open fingers, out of the palm, and toward the thumb's side. */
  readonly axes: readonly ReadonlyVec3[];
  /** For each of the hand's joints: its value in an open hand, and its change from there to a fist. */
  readonly open: readonly number[];
  readonly curl: readonly number[];
}

/** The share of a fist at which the tips show the way out of the palm. */
const SLIGHT_CURL = 0.2;
/** Radians, for a joint that states no limits. */
const UNLIMITED_CURL = 1.5;

export function isLeftHanded({ axes: [along, out, thumbward] }: FingersPlan): boolean {
  return vec3.dot(cross(along, out), thumbward) < 0;
}

export function planFingers(rig: Rig, digits: readonly Digit[], joints: readonly number[]): FingersPlan {
  const rest = createPose(rig);
  const ranges = joints.map((joint) => freeRange(rig, joint));
  const open = joints.map((joint) => rest.values[joint]);
  // A joint that bends has most of its range on one side. One that spreads has as much on both.
  const curl = ranges.map(([lower, upper], at) =>
    upper - lower < Infinity ? lower + upper - 2 * open[at] : UNLIMITED_CURL,
  );
  const worldAt = (share: number): WorldPose => {
    const pose = createPose(rig);
    joints.forEach((joint, at) => (pose.values[joint] += share * curl[at]));
    applyMimics(pose, rig);
    return forwardKinematics(createWorldPose(rig), rig, pose);
  };
  const [flat, curled] = [worldAt(0), worldAt(SLIGHT_CURL)];
  const tip = (digit: Digit, world = flat): vec3 => tipOf(newVec3(), world, digit);
  const placesOf = (digit: Digit): vec3[] => [...digit.axes.map(({ node }) => flat.positions[node]), tip(digit)];
  const lengthOf = (places: vec3[]): number =>
    sum(places.slice(1).map((place, at) => vec3.distance(place, places[at])));

  const longest = digits.toSorted((a, b) => lengthOf(placesOf(b)) - lengthOf(placesOf(a))).slice(0, FINGERS.length);
  const apartness = (digit: Digit): number =>
    sum(
      longest.map(
        (other) => vec3.distance(tip(digit), tip(other)) + vec3.distance(placesOf(digit)[0], placesOf(other)[0]),
      ),
    );
  const isNamedThumb = ({ axes }: Digit): boolean => axes.some(({ node }) => /thumb/i.test(rig.names[node]));
  const thumb = longest.find(isNamedThumb) ?? best(longest, apartness) ?? longest[0];
  const others = longest.filter((digit) => digit !== thumb);

  const usual = median(others.map((digit) => vec3.distance(placesOf(digit)[0], tip(digit))));
  // Some fingers have a joint in the palm, before the knuckle.
  const fromKnuckle = (digit: Digit): vec3[] => {
    const places = placesOf(digit);
    const knuckle = best(digit.axes.keys(), (at) => -Math.abs(vec3.distance(places[at], tip(digit)) - usual));
    return digit === thumb ? places : places.slice(knuckle);
  };
  const along = unit(centroid(others.map((digit) => minus(tip(digit), fromKnuckle(digit)[0]))));
  const out = unit(
    rejectAxis(newVec3(), centroid(others.map((digit) => minus(tip(digit, curled), tip(digit)))), along),
  );
  const across = cross(along, out);
  const toThumb = minus(centroid(placesOf(thumb)), centroid(others.map((digit) => tip(digit))));
  const thumbward = scaled(across, vec3.dot(toThumb, across) < 0 ? -1 : 1);
  others.sort((a, b) => vec3.dot(minus(tip(b), tip(a)), thumbward));

  const fingers = [thumb, ...others].map((digit): Finger => {
    const movers = digit.axes.map(({ joint }) => ({
      joint,
      leader: joints.indexOf(rig.joints[joint].mimic?.leader ?? joint),
    }));
    const places = fromKnuckle(digit);
    return {
      node: digit.node,
      tip: digit.tip,
      knuckle: places[0],
      length: lengthOf(places),
      movers: movers.filter(({ leader }) => leader >= 0),
    };
  });
  return { kind: 'fingers', fingers, axes: [along, out, thumbward], open, curl };
}
