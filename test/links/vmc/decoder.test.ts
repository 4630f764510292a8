import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JOINT } from '../../../src/body/joints.js';
import { VmcDecoder } from '../../../src/links/vmc/decoder.js';
import { largestGap } from '../../support/gltf.js';
import { bundle, message } from './osc.js';

const bone = (name, position = [0, 0, 0], rotation = [0, 0, 0, 1]) =>
  message('Bone/Pos', name, ...position, ...rotation);
const H = Math.SQRT1_2;

/** The frames in datagrams that arrive 10 ms apart. */
function decode(...datagrams) {
  const frames = [];
  const decoder = new VmcDecoder((frame) => frames.push(frame));
  datagrams.forEach((datagram, index) => decoder.read(datagram, 100 + index / 100));
  decoder.flush();
  return frames;
}

test("bones are placed from the sender's own lengths, in Unity's left-handed axes", () => {
  const [{ bodies }] = decode(
    // One metre to the avatar's right and two ahead; the right arm turns to point forward, and its forearm up.
    message('Root/Pos', 'root', 1, 0, 2, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0),
    bone('Hips', [0, 1, 0]),
    bone('Spine', [0, 0.1, 0]),
    bone('RightUpperArm', [0.2, 0.4, 0], [0, -H, 0, H]),
    bone('RightLowerArm', [0.3, 0, 0], [0, 0, H, H]),
    bone('RightHand', [0.25, 0, 0]),
    bone('RightThumbProximal', [0.05, 0, 0]),
  );
  const places = ['right_shoulder', 'right_elbow', 'right_wrist', 'right_thumb_1'].flatMap(
    (name) => bodies[0].joints[JOINT[name]].position,
  );
  expect(largestGap(places, [2, -1.2, 1.5, 2.3, -1.2, 1.5, 2.3, -1.2, 1.75, 2.3, -1.2, 1.8])).toBeLessThan(1e-6);
  expect(bodies[0].joints[JOINT.left_index_1].confidence).toBe(0);
});

test('a face alone gives a figure at ease, with expressions under their VRM 1.0 names', () => {
  const weights = Object.entries({ Joy: 0.5, Blink_L: 2, aa: 0.25, TongueOut: 1 });
  const [{ bodies }] = decode(bundle(...weights.map((pair) => message('Blend/Val', ...pair)), message('Blend/Apply')));
  expect(Object.fromEntries(bodies[0].expressions)).toEqual({ happy: 0.5, blinkLeft: 1, aa: 0.25, TongueOut: 1 });
  const height = (name) => bodies[0].joints[JOINT[name]].position[2];
  expect(height('left_wrist')).toBeLessThan(height('left_shoulder') - 0.4);
  expect(height('left_ankle')).toBeCloseTo(0.08);
});

test("frames are told apart and take the sender's time, wherever it comes among the messages", () => {
  const pose = (height) => [bone('Hips', [0, height, 0]), bone('Head')];
  const timesAndHeights = (frames) => frames.map(({ time, bodies }) => [time, bodies[0].joints[0].position[2]]);
  const first = [1, 2].flatMap((value) => [message('T', value), ...pose(value)]);
  const last = [1, 2].flatMap((value) => [...pose(value), message('T', value)]);
  for (const datagrams of [first, last, [bundle(bundle(...first))]])
    expect(timesAndHeights(decode(...datagrams))).toEqual([
      [1, 1],
      [2, 2],
    ]);
});

test('without a time, or with one that stands still, frames take the time of their arrival', () => {
  for (const datagram of [bone('Hips'), bundle(message('T', 0), bone('Hips'))])
    expect(
      largestGap(
        decode(datagram, datagram, datagram).map(({ time }) => time),
        [0, 0.01, 0.02],
      ),
    ).toBeLessThan(1e-9);
});

test('a frame counts as partial until it has as many values as the one before', () => {
  const decoder = new VmcDecoder(() => {});
  const partial = ['Hips', 'Head', 'Hips', 'Head'].map((name) => decoder.read(bone(name), 0) && decoder.isPartial);
  expect(partial).toEqual([false, false, true, false]);
});

test('a sender gives no body when it has no avatar, or has lost tracking and sends no bones', () => {
  const lost = message('OK', 1n, 3n, 0n, 0n);
  const posed = [message('OK', 1n), message('OK', 0n), lost].map((status) => bundle(status, bone('Hips')));
  expect(decode(...posed, lost).map(({ bodies }) => bodies.length)).toEqual([1, 0, 1, 0]);
});

test('an avatar that is hidden far under the floor is lost', () => {
  const frames = decode(
    ...[0, -999, 0].map((y) => bundle(message('Root/Pos', 'root', 0, y, 0, 0, 0, 0, 1), bone('Hips'))),
  );
  expect(frames.map(({ bodies }) => bodies.length)).toEqual([1, 0, 1]);
});

test.for(['Proximal Intermediate Distal', 'Metacarpal Proximal Distal'])('a thumb may be sent as %s', (names) => {
  const thumb = names.split(' ').map((name, at) => bone(`RightThumb${name}`, [0.01 * (at + 1), 0, 0]));
  const frames = decode(bundle(bone('RightUpperArm'), bone('RightLowerArm'), ...thumb));
  const across = (name) => frames[0].bodies[0].joints[JOINT[`right_${name}`]].position[1];
  expect(frames).toHaveLength(1);
  expect(
    largestGap(
      [1, 2, 3].map((at) => across('wrist') - across(`thumb_${at}`)),
      [0.01, 0.03, 0.06],
    ),
  ).toBeLessThan(1e-6);
});

test('unknown addresses, unknown bones and numbers that are none are passed over', () => {
  expect(
    decode(message('Cam', 'a', 1), bone('Tail'), bone('Hips', [NaN, 0, 0]), message('Bone/Pos', 'Hips', 1)),
  ).toEqual([]);
});

test('damaged datagrams never give a number that is not finite', () => {
  const good = bundle(message('T', 1), bone('Hips', [0, 1, 0]), bundle(bone('Head')), message('Blend/Val', 'A', 1));
  const edits = fc.array(fc.tuple(fc.nat(good.length - 1), fc.constantFrom(0, 127, 128, 252, 255, 44, 91, 98)), {
    maxLength: 6,
  });
  const property = fc.property(edits, fc.nat(8), (changes, cut) => {
    const bytes = Buffer.from(good.subarray(0, good.length - cut));
    for (const [at, value] of changes) bytes[at] = value;
    const frames = decode(bytes, good);
    const numbers = frames.flatMap(({ time, bodies }) => [
      time,
      ...bodies[0].expressions.values(),
      ...bodies[0].joints.flatMap((joint) => [...joint.position, ...joint.rotation]),
    ]);
    expect(frames.length).toBeGreaterThan(0);
    expect(numbers.every(Number.isFinite)).toBe(true);
  });
  fc.assert(property, { numRuns: 500 });
});
