// The demo's performer as trackers would report them, for building tables and JSON in tests.
import { vec3 } from 'gl-matrix';
import { expect } from 'vitest';
import type { Body, Frame } from '../../src/body/body.js';
import { demoBody } from '../../src/body/demo.js';
import { JOINT, SIDES, type JointName } from '../../src/body/joints.js';
import { MEDIAPIPE, type TrackerLayout } from '../../src/body/layouts.js';
import type { Recording, RecordingOptions } from '../../src/body/recording.js';
import { memorySource } from '../../src/formats/bytes.js';
import { openJsonRecording } from '../../src/formats/json/recording.js';
import { openTableRecording } from '../../src/formats/table/recording.js';

export type Point = [number, number, number];

/** From the world to a sensor's axes. The performer stands 2.5 m away and faces it. */
export const SENSORS = {
  kinect: ([x, y, z]: Point): Point => [-y, z - 1, 2.5 - x],
  optical: ([x, y, z]: Point): Point => [y, 1 - z, 2.5 - x],
  leftHanded: ([x, y, z]: Point): Point => [y, z - 1, 2.5 - x],
  zUp: (point: Point): Point => point,
};

/** A joint that a Body lacks lies on the head, a foot or a hand. */
function otherPoint(body: Body, label: string): Point {
  const side = /left/i.test(label) ? 'left' : 'right';
  const outward = side === 'left' ? 1 : -1;
  const [joint, ...offset]: [JointName, ...Point] = /nose/.test(label)
    ? ['head', 0.1, 0, -0.02]
    : /eye|mouth/.test(label)
      ? ['head', 0.08, 0.03 * outward, label.includes('eye') ? 0.02 : -0.05]
      : /ear/.test(label)
        ? ['head', 0, 0.07 * outward, 0]
        : /spine|^neck|body/.test(label)
          ? ['torso', 0, 0, 0]
          : /heel|toe|foot/.test(label)
            ? [`${side}_ankle`, -0.04, 0, -0.06]
            : [`${side}_hand`, /pinky/.test(label) ? -0.03 : 0.03, 0, 0];
  const { position, rotation } = body.joints[JOINT[joint]];
  return [...vec3.add(offset, position, vec3.transformQuat(offset, offset, rotation))] as Point;
}

export function worldPoints(body: Body, layout: TrackerLayout): Point[] {
  return layout.joints.map(([label, joint]) =>
    joint && body.joints[JOINT[joint]].confidence > 0
      ? ([...body.joints[JOINT[joint]].position] as Point)
      : otherPoint(body, label),
  );
}

export function performance(count = 12, start = 1) {
  return Array.from({ length: count }, (_, index) => demoBody(start + 0.37 * index));
}

/** Each frame's points, rounded as a file would have them. */
export function tracked(bodies: Body[], layout: TrackerLayout, sensor = SENSORS.kinect, perMetre = 1): Point[][] {
  return bodies.map((body) =>
    worldPoints(body, layout).map(
      (point) => sensor(point).map((value) => Number((value * perMetre).toPrecision(7))) as Point,
    ),
  );
}

export const lines = (rows: unknown[][], separator = ',') => rows.map((row) => `${row.join(separator)}\n`).join('');

export async function framesOf(recording: Recording, from?: number) {
  const frames: Frame[] = [];
  for await (const frame of recording.frames(from)) frames.push(frame);
  return frames;
}

const reader =
  (open: typeof openTableRecording, name: string) =>
  async (content: string | Uint8Array, options: RecordingOptions = {}) => {
    const recording = await open(memorySource(name, content), options);
    return { ...recording, all: await framesOf(recording) };
  };
export const readTable = reader(openTableRecording, 'take.csv');
export const readJson = reader(openJsonRecording, 'take.json');

const LIMB_JOINTS = SIDES.flatMap((side) =>
  (['shoulder', 'elbow', 'wrist', 'hip', 'knee', 'ankle'] as const).map((joint) => JOINT[`${side}_${joint}`]),
);

/** The limbs lie as the performer's did, in metres and the world's axes, wherever the origin is. */
export function expectPoses(actual: readonly (Body | Frame)[], expected: readonly Body[], tolerance = 1e-5) {
  expect(actual).toHaveLength(expected.length);
  const offsets = (body: Body) =>
    LIMB_JOINTS.flatMap((joint) => [
      ...vec3.subtract([0, 0, 0], body.joints[joint].position, body.joints[JOINT.left_hip].position),
    ]);
  const errors = actual.flatMap((each, index) => {
    const wanted = offsets(expected[index]);
    return offsets('bodies' in each ? each.bodies[0] : each).map((value, at) => Math.abs(value - wanted[at]));
  });
  expect(Math.max(...errors)).toBeLessThan(tolerance);
}

/** MediaPipe's world landmarks: metres from the hips, with y down. */
export function worldLandmarks(body: Body) {
  const [hipX, hipY, hipZ] = body.joints[JOINT.pelvis].position;
  return worldPoints(body, MEDIAPIPE).map(([x, y, z]) => ({ x: y - hipY, y: hipZ - z, z: hipX - x, visibility: 0.99 }));
}

/** MediaPipe's image landmarks, from a webcam 4 m away, of a performer who is moved by `shift`. */
export function inPicture(body: Body, aspect: number, shift: Point = [0, 0, 0]) {
  const focal = 0.72 * Math.max(aspect, 1);
  const hips = body.joints[JOINT.pelvis].position[0];
  return worldPoints(body, MEDIAPIPE).map(([x, y, z]) => {
    const scale = focal / (4 - x - shift[0]);
    return {
      x: 0.5 + (scale * (y + shift[1])) / aspect,
      y: 0.5 + scale * (1 - z - shift[2]),
      z: (scale * (hips - x)) / aspect,
      visibility: 0.99,
    };
  });
}
