// A training file as a recording: a robot's own joints, which that robot plays as they are.
import { quat } from 'gl-matrix';
import type { RobotState } from '../../body/body.js';
import type { Recording, RecordingOptions } from '../../body/recording.js';
import { InputError } from '../../errors.js';
import { newQuat } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';
import { firstFrameAt, rateOf, type Rate } from '../numpy/rate.js';
import { firstOf, type NumpyArray, type NumpyArrays } from '../numpy/read.js';
import type { Numbers } from '../numpy/values.js';

/** Gives some of the numbers of a frame. */
export type Columns = (frame: number) => Numbers;

export const columnsOf =
  (values: Numbers, width: number, from = 0, to = width): Columns =>
  (frame) =>
    values.subarray(frame * width + from, frame * width + to);

export interface RobotMotion {
  readonly frameCount: number;
  readonly rate: Rate;
  readonly names?: readonly string[];
  readonly joints: Columns;
  readonly base?: {
    readonly name?: string;
    readonly position: Columns;
    readonly rotation: Columns;
    readonly isWFirst: boolean;
  };
}

export function robotRecording(name: string, format: string, motion: RobotMotion): Recording {
  const { frameCount, rate, names, joints, base } = motion;
  const stateAt = (frame: number): RobotState => {
    const state = { names, values: Float64Array.from(joints(frame)) };
    if (!base) return state;
    const [a, b, c, d] = base.rotation(frame);
    const rotation = base.isWFirst ? newQuat(b, c, d, a) : newQuat(a, b, c, d);
    const position = newVec3(...base.position(frame));
    return { ...state, base: { name: base.name, position, rotation: quat.normalize(rotation, rotation) } };
  };
  return {
    name,
    format,
    kind: 'clip',
    frameCount,
    duration: (frameCount - 1) / rate.fps,
    assumed: {
      rate: rate.text,
      'robot joints': names?.join(', ') ?? `${joints(0).length}, with no names, in the order of the --character`,
    },
    unusedJoints: [],
    warnings: rate.warnings,
    async *frames(from = 0) {
      for (let frame = firstFrameAt(from, rate.fps); frame < frameCount; frame++)
        yield { time: frame / rate.fps, bodies: [], robot: stateAt(frame) };
    },
  };
}

const JOINTS = ['joint_pos', 'dof_pos'];
/** The numbers of a root: its position and its quaternion. */
export const ROOT_WIDTH = 7;

export function holdsTraining(arrays: NumpyArrays): boolean {
  return firstOf(arrays, JOINTS)?.shape.length === 2 && !!firstOf(arrays, ['joint_vel', 'body_quat_w', 'root_rot']);
}

/** From the arrays of our own `.npz`, BeyondMimic's, Holosoma's, or GMR's dictionary. */
export function openTrainingArrays(file: string, arrays: NumpyArrays, options: RecordingOptions): Recording {
  const refuse = (array: NumpyArray | undefined): never => {
    const cause = `the shape (${array?.shape.join(', ')}) of "${array?.name}" does not fit its other arrays`;
    throw new InputError({ file, cause, remedy: 'Give each a row a frame, and each joint a name.' });
  };
  const table = firstOf(arrays, JOINTS);
  if (table?.shape.length !== 2) return refuse(table);
  const [frameCount, width] = table.shape;
  if (width === 0)
    throw new InputError({ file, cause: "it holds no robot's joints", remedy: 'For an avatar, use a .glb or .bvh.' });
  const values = table.numbers();
  const textsOf = (key: string): string[] | undefined =>
    arrays.get(key)?.holds === 'text' ? arrays.get(key)?.texts() : undefined;
  const names = textsOf('joint_names');
  const motion = { frameCount, names, rate: rateOf(arrays, file, options) };
  // Holosoma's joints start with the root, which has one number fewer among the velocities.
  if (width === (names?.length ?? NaN) + ROOT_WIDTH || arrays.get('joint_vel')?.shape[1] === width - 1) {
    const base = { position: columnsOf(values, width, 0, 3), rotation: columnsOf(values, width, 3, 7), isWFirst: true };
    return robotRecording(file, 'training file', { ...motion, joints: columnsOf(values, width, ROOT_WIDTH), base });
  }
  if (names && names.length !== width) refuse(table);

  const bodyNames = textsOf('body_names');
  const body = bodyNames?.[0] === 'world' ? 1 : 0;
  const partOf = (keys: string[], size: number): Columns | undefined => {
    const array = firstOf(arrays, keys);
    if (!array) return undefined;
    const [numbers, from] = [array.numbers(), array.shape.length > 2 ? body * size : 0];
    if (array.shape[0] !== frameCount || array.shape.at(-1) !== size || numbers.length < frameCount * (from + size))
      refuse(array);
    return columnsOf(numbers, numbers.length / frameCount, from, from + size);
  };
  const [position, rotation] = [partOf(['body_pos_w', 'root_pos'], 3), partOf(['body_quat_w', 'root_rot'], 4)];
  const base = position &&
    rotation && { name: bodyNames?.[body], position, rotation, isWFirst: arrays.has('body_quat_w') };
  return robotRecording(file, 'training file', { ...motion, joints: columnsOf(values, width), base });
}
