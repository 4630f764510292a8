import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { quat, vec3 } from 'gl-matrix';
import type { TestContext } from 'vitest';
import type { Body, Frame } from '../../src/body/body.js';
import { AT_EASE, poseFigure, type Posture } from '../../src/body/figure.js';
import { openRecording } from '../../src/formats/open-recording.js';
import { newQuat } from '../../src/math/rotations.js';
import { loadCast } from '../../src/stage/cast.js';
import type { Cast } from '../../src/pipeline/cast.js';
import { Pipeline, type PipelineOptions } from '../../src/pipeline/pipeline.js';
import { scratchFolder } from './command.js';
import { needShared } from './needs.js';

export const turn = (axis: [number, number, number], angle: number) => quat.setAxisAngle(newQuat(), axis, angle);

/** Someone at ease but for `posture`, standing at x, y. */
export function person(posture: Posture = {}, id = '1', [x, y] = [0, 0]) {
  const body = poseFigure({ ...AT_EASE, ...posture });
  for (const { position } of body.joints) vec3.add(position, position, [x, y, 0]);
  body.id = id;
  return body;
}

export const bendingRightElbow = (angle: number, id?: string, place?: [number, number]) =>
  person({ right_elbow: turn([0, 0, 1], angle) }, id, place);

export function withoutRotations(body: Body) {
  for (const joint of body.joints) joint.hasRotation = false;
  return body;
}

export function framesOf(seconds: number, rate: number, bodiesAt: (time: number) => Body[]): Frame[] {
  return Array.from({ length: Math.round(seconds * rate) + 1 }, (_, index) => ({
    time: index / rate,
    bodies: bodiesAt(index / rate),
  }));
}

export function writeScratch(name: string, content: string | Uint8Array, folder = scratchFolder()) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** A URDF that is one chain of joints. Each is its name, its type, and any more of its XML. */
export function chainUrdf(...joints: [name: string, type?: string, more?: string][]) {
  const parts = joints.map(
    ([name, type = 'continuous', more = ''], index) =>
      `<link name="l${index + 1}"/><joint name="${name}" type="${type}"><parent link="l${index}"/><child link="l${index + 1}"/>${more}</joint>`,
  );
  return `<robot name="chain">\n<link name="l0"/>\n${parts.join('\n')}\n</robot>\n`;
}

export const castOf = (urdf: string, rules: string) =>
  loadCast({
    character: writeScratch('robot.urdf', urdf),
    mapping: writeScratch('mapping.yaml', `version: 1\nrules:\n${rules}`),
  });

/** Two hinges with no limits, `left` and `right`, that take the elbows' angles. */
export const elbowsCast = () =>
  castOf(
    chainUrdf(['left'], ['right']),
    ['left', 'right']
      .map((side) => `  - { joint: ${side}, angle: [${side}_shoulder, ${side}_elbow, ${side}_wrist] }\n`)
      .join(''),
  );

/** Each joint's value in each frame, for the first performer, with `time`, the root's place and `heading`. */
export function perform(cast: Cast, frames: readonly Frame[], options: Partial<PipelineOptions> = {}) {
  const pipeline = new Pipeline(cast, { kind: 'tracker', ...options });
  const columns: Record<string, number[]> = {};
  const tracking = frames.map((frame) => {
    const [{ pose, tracking: state }] = pipeline.process(frame);
    const [x, y, z] = pose.rootPosition;
    const heading = 2 * Math.atan2(pose.rootRotation[2], pose.rootRotation[3]);
    const joints = cast.character.rig.joints.map(({ name }, index) => [name, pose.values[index]] as const);
    for (const [name, value] of [...Object.entries({ time: frame.time, x, y, z, heading }), ...joints])
      (columns[name] ??= []).push(value);
    return state;
  });
  return { columns, tracking, pipeline };
}

export const largestStep = (values: number[]) =>
  Math.max(...values.slice(1).map((value, index) => Math.abs(value - values[index])));

export async function readFrames(path: string) {
  const frames: Frame[] = [];
  for await (const frame of (await openRecording(path)).frames()) frames.push(frame);
  return frames;
}

export const REAL_BAGS = ['openni_gaurav_user1', 'openni_gaurav_user2'];
export const needBag = (context: TestContext, name = REAL_BAGS[0]) =>
  needShared(context, `data/motion/rosbag/${name}.bag`);

export const needClassic = (context: TestContext) => ({
  character: needShared(context, 'data/characters/urdf/music_stand/my_robot.urdf'),
  mapping: needShared(context, 'reference/classic.mapping.yaml'),
});
