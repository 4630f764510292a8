import { quat, vec3, type ReadonlyVec3 } from 'gl-matrix';
import { newQuat } from '../../math/rotations.js';
import { clamp, lerp, smoothstep, unwrapAngle } from '../../math/scalars.js';
import { newVec3, UP } from '../../math/vectors.js';
import type { Pose } from '../../rig/pose.js';
import type { PathFile } from './path-schema.js';

export interface Path {
  /** Moves a Pose's root onto the path at that time, and turns it the way that the path goes. Allocates nothing. */
  carry(pose: Pose, time: number): void;
}

/** The curve from one key to the next. */
interface Span {
  readonly start: number;
  readonly duration: number;
  /** The control points of a cubic Bézier curve. */
  readonly points: readonly ReadonlyVec3[];
  /** For a span that goes nowhere over the floor: the headings that it turns between. */
  turn?: readonly [number, number];
}

const position = newVec3();
const ahead = newVec3();
const turn = newQuat();

const isPause = (a: ReadonlyVec3, b: ReadonlyVec3): boolean => a[0] === b[0] && a[1] === b[1];

/** Catmull-Rom spans, whose velocity is continuous however the keys are spaced. Two keys in one place are a stop. */
function spansOf({ keys, loop }: PathFile): Span[] {
  const places = keys.map(({ position: [x, y, z = 0] }) => newVec3(x, y, z));
  const durations = keys.slice(1).map(({ time }, index) => time - keys[index].time);
  const last = durations.length - 1;
  const velocities = places.map((_place, key) => {
    const before = key > 0 ? key - 1 : loop ? last : 0;
    const after = key <= last ? key : loop ? 0 : last;
    const [arriving, leaving] = [before, after].map((span) =>
      vec3.scale(newVec3(), vec3.subtract(newVec3(), places[span + 1], places[span]), 1 / durations[span]),
    );
    const velocity = vec3.lerp(
      newVec3(),
      arriving,
      leaving,
      durations[before] / (durations[before] + durations[after]),
    );
    if (isPause(places[before], places[before + 1]) || isPause(places[after], places[after + 1]))
      velocity[0] = velocity[1] = 0;
    // Level stretches stay level, and nothing dips below the floor.
    if (arriving[2] * leaving[2] <= 0) velocity[2] = 0;
    // Any faster, and the curve would overshoot the nearer key and have to turn back.
    const fastest = 2 * Math.min(vec3.length(arriving), vec3.length(leaving));
    return vec3.scale(velocity, velocity, Math.min(1, fastest / vec3.length(velocity) || 0));
  });
  return durations.map((duration, key) => ({
    start: keys[key].time,
    duration,
    points: [
      places[key],
      vec3.scaleAndAdd(newVec3(), places[key], velocities[key], duration / 3),
      vec3.scaleAndAdd(newVec3(), places[key + 1], velocities[key + 1], -duration / 3),
      places[key + 1],
    ],
  }));
}

function pointAt(out: vec3, { points }: Span, share: number): vec3 {
  return vec3.bezier(out, points[0], points[1], points[2], points[3], share);
}

/** From a short chord, which unlike the tangent has a direction where the curve comes to a stop. */
function headingAt(span: Span, share: number): number {
  pointAt(ahead, span, Math.min(1, share + 1e-4));
  pointAt(position, span, Math.max(0, share - 1e-4));
  return Math.atan2(ahead[1] - position[1], ahead[0] - position[0]);
}

/** During a stop, the character turns from the way that it came to the way that it will go. */
function planTurns(spans: readonly Span[], loop: boolean): void {
  const moving = spans.filter(({ points }) => !isPause(points[0], points[3]));
  let passed = 0;
  for (const [index, span] of spans.entries()) {
    if (span === moving[passed]) {
      passed++;
      continue;
    }
    const before = passed > 0 || loop ? moving.at(passed - 1) : undefined;
    const after = moving.at(loop ? passed % moving.length : passed);
    const from = before ? headingAt(before, 1) : after ? headingAt(after, 0) : 0;
    const leavesNext = after !== undefined && spans[(index + 1) % spans.length] === after;
    span.turn = [from, leavesNext ? unwrapAngle(headingAt(after, 0), from) : from];
  }
}

/**
 * A smooth curve through the keys. Before the first key and after the last, the character stays there.
 *
 * @example
 * const path = createPath({ version: 1, keys: [{ time: 0, position: [0, 0] }, { time: 4, position: [3, 1] }] });
 * path.carry(copyPose(carried, pose), time);
 */
export function createPath(file: PathFile): Path {
  const spans = spansOf(file);
  const [start, end] = [file.keys[0].time, file.keys[file.keys.length - 1].time];
  planTurns(spans, file.loop ?? false);
  return {
    carry(pose, time) {
      const at = file.loop && time > end ? start + ((time - start) % (end - start)) : time;
      let low = 0;
      for (let high = spans.length - 1; low < high;) {
        const middle = Math.ceil((low + high) / 2);
        if (spans[middle].start <= at) low = middle;
        else high = middle - 1;
      }
      const span = spans[low];
      const share = clamp((at - span.start) / span.duration, 0, 1);
      const heading = span.turn ? lerp(span.turn[0], span.turn[1], smoothstep(0, 1, share)) : headingAt(span, share);
      quat.setAxisAngle(turn, UP, heading);
      vec3.transformQuat(pose.rootPosition, pose.rootPosition, turn);
      vec3.add(pose.rootPosition, pose.rootPosition, pointAt(position, span, share));
      quat.multiply(pose.rootRotation, turn, pose.rootRotation);
    },
  };
}
