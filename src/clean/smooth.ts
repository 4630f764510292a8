// Smoothing with no lag. Gaps and spikes are bridged first, and then a parabola is fitted around each frame by weighted
// least squares (Savitzky–Golay, for uneven times), which unlike an average keeps the peak of a punch.
import { quat, vec3 } from 'gl-matrix';
import { cloneBody, copyJoint, type Body, type BodyJoint } from '../body/body.js';
import { MAIN_JOINT_COUNT } from '../body/joints.js';
import { newQuat } from '../math/rotations.js';
import { newVec3 } from '../math/vectors.js';
import type { Followed } from './followed.js';
import { windowsOf, type Window } from './windows.js';

/** Seconds. A longer gap is a loss, which Tracking eases through. */
const LONGEST_GAP = 0.5;
/** A joint is a spike if it is this many metres from its neighbours' middle, and further than they are from each other. */
const SPIKE = 0.1;
/** A neighbour counts out to this many widths. */
const REACH = 2.5;
/** Metres a second that no pelvis exceeds. Frames either side of such a leap do not belong together. */
const FASTEST = 20;

const [sum, middle] = [newVec3(), newVec3()];
const turn = newQuat();

/** The nearest frame, one way or the other, in which a joint is seen on the same person. */
function nearest(
  { items, at }: Window<Followed>,
  slot: number,
  joint: number,
  way: 1 | -1,
  id?: string,
): { time: number; body: Body } | undefined {
  for (let index = at + way; index >= 0 && index < items.length; index += way) {
    const body = items[index].bodies[slot];
    if (body && body.joints[joint].confidence > 0 && (id ?? body.id) === body.id)
      return { time: items[index].time, body };
  }
  return undefined;
}

function between(out: BodyJoint, a: BodyJoint, b: BodyJoint, share: number): void {
  copyJoint(out, share < 0.5 ? a : b);
  vec3.lerp(out.position, a.position, b.position, share);
  if (a.hasRotation && b.hasRotation) quat.slerp(out.rotation, a.rotation, b.rotation, share);
}

function bridged(window: Window<Followed>, slot: number): Body | undefined {
  const { time, bodies } = window.items[window.at];
  const seen = bodies[slot];
  let body = seen && cloneBody(seen);
  for (let joint = 0; joint < MAIN_JOINT_COUNT; joint++) {
    const before = nearest(window, slot, joint, -1, seen?.id);
    const after = before && nearest(window, slot, joint, 1, before.body.id);
    if (!before || !after || after.time - before.time > LONGEST_GAP) continue;
    const [a, b] = [before.body.joints[joint], after.body.joints[joint]];
    const own = seen?.joints[joint];
    const distance = own?.confidence
      ? vec3.distance(own.position, vec3.lerp(middle, a.position, b.position, 0.5))
      : Infinity;
    if (distance <= Math.max(SPIKE, vec3.distance(a.position, b.position))) continue;
    body ??= cloneBody(before.body);
    between(body.joints[joint], a, b, (time - before.time) / (after.time - before.time) || 0);
  }
  return body;
}

/** Each neighbour's share in the fitted parabola's value at the middle. */
function kernelOf(offsets: readonly number[]): number[] {
  const weights = offsets.map((offset) => Math.exp(-(offset * offset) / 2));
  const [s0, s1, s2, s3, s4] = [0, 1, 2, 3, 4].map((power) =>
    weights.reduce((total, weight, at) => total + weight * offsets[at] ** power, 0),
  );
  const [a, b, c] = [s2 * s4 - s3 * s3, s2 * s3 - s1 * s4, s1 * s3 - s2 * s2];
  const determinant = s0 * a + s1 * b + s2 * c;
  // Too few frames to fit are left as they are.
  if (!(determinant > 1e-6)) return offsets.map((offset, at) => Number(at === offsets.indexOf(0) && offset === 0));
  return offsets.map((offset, at) => (weights[at] * (a + b * offset + c * offset * offset)) / determinant);
}

function fitted({ items, at }: Window<Followed>, slot: number, width: number): Body | undefined {
  const own = items[at].bodies[slot];
  if (!own) return undefined;
  const continues = (index: number, from: number): boolean => {
    const [body, last] = [items[index]?.bodies[slot], items[from].bodies[slot]];
    if (!body || !last || body.id !== own.id) return false;
    return (
      vec3.distance(body.joints[0].position, last.joints[0].position) <
      SPIKE + FASTEST * Math.abs(items[index].time - items[from].time)
    );
  };
  let [first, last] = [at, at];
  while (continues(first - 1, first)) first--;
  while (continues(last + 1, last)) last++;
  const near = items.slice(first, last + 1).flatMap(({ time, bodies }) => {
    const body = bodies[slot];
    return body ? [{ body, offset: (time - items[at].time) / width }] : [];
  });
  const whole = kernelOf(near.map(({ offset }) => offset));

  const body = cloneBody(own);
  body.joints.forEach((joint, index) => {
    if (joint.confidence === 0) return;
    const isAlike = ({ body: other }: (typeof near)[number]): boolean => other.joints[index].confidence > 0;
    const alike = near.every(isAlike) ? near : near.filter(isAlike);
    const kernel = alike === near ? whole : kernelOf(alike.map(({ offset }) => offset));
    vec3.zero(sum);
    quat.set(turn, 0, 0, 0, 0);
    for (let each = 0; each < alike.length; each++) {
      const other = alike[each].body.joints[index];
      const rotation = other.hasRotation ? other.rotation : joint.rotation;
      const share = quat.dot(rotation, joint.rotation) < 0 ? -kernel[each] : kernel[each];
      vec3.scaleAndAdd(sum, sum, other.position, kernel[each]);
      for (let part = 0; part < 4 && joint.hasRotation; part++) turn[part] += share * rotation[part];
    }
    vec3.copy(joint.position, sum);
    if (joint.hasRotation) quat.normalize(joint.rotation, turn);
  });
  body.picture = own.picture?.map((value, ray) =>
    near.reduce((total, each, index) => total + whole[index] * (each.body.picture?.[ray] ?? value), 0),
  );
  return body;
}

async function* mapped(
  frames: AsyncIterable<Followed>,
  reach: number,
  bodyOf: (window: Window<Followed>, slot: number) => Body | undefined,
): AsyncGenerator<Followed> {
  for await (const window of windowsOf(frames, reach)) {
    const frame = window.items[window.at];
    yield { ...frame, bodies: frame.bodies.map((_, slot) => bodyOf(window, slot)) };
  }
}

/** `width` is the standard deviation of the weights, in seconds. Expressions are left as they are. */
export function smoothed(frames: AsyncIterable<Followed>, width: number): AsyncGenerator<Followed> {
  return mapped(mapped(frames, LONGEST_GAP, bridged), REACH * width, (window, slot) => fitted(window, slot, width));
}
