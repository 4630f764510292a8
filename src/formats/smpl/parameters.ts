// Finds SMPL's parameters among a file's arrays, under the names that data sets and estimators give them.
import { quat } from 'gl-matrix';
import { InputError } from '../../errors.js';
import { readVec3 } from '../../math/flat.js';
import { fromRotationVector } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';
import { firstOf, type NumpyArray, type NumpyArrays } from '../numpy/read.js';
import type { Numbers } from '../numpy/values.js';
import { BODY_JOINTS, HAND_JOINTS, MODELS } from './skeleton.js';

const WHOLE = ['poses', 'pose', 'fullpose', 'full_pose', 'pose_aa', 'smpl_poses'];
const ROOT = ['root_orient', 'global_orient', 'root_pose'];
const BODY = ['pose_body', 'body_pose'];
const HANDS = [
  ['left_hand_pose', 'lhand_pose'],
  ['right_hand_pose', 'rhand_pose'],
];
const TRANSLATION = ['trans', 'transl', 'translation', 'root_trans', 'root_trans_offset', 'smpl_trans'];

/** Gives one joint's rotation in its parent's frame, at one frame. */
export type Turn = (out: quat, frame: number) => quat;

export interface SmplParameters {
  readonly model: string;
  readonly frameCount: number;
  /** In the order of `SMPL_JOINTS`, with or without the fingers. */
  readonly turns: readonly Turn[];
  /** Of the pelvis: 3 numbers a frame, in metres. */
  readonly translations?: Numbers;
  readonly warnings: readonly string[];
}

/** Other programs call joint positions "poses" too, but give them none of SMPL's other parameters. */
export function holdsSmpl(arrays: NumpyArrays): boolean {
  const whole = firstOf(arrays, WHOLE);
  if (firstOf(arrays, BODY) || (whole && firstOf(arrays, [...TRANSLATION, 'betas', 'gender']))) return true;
  return whole?.shape.length === 2 && MODELS[whole.shape[1] / 3] !== undefined;
}

const scratch = newVec3();

/** An array of rotations, as axis times angle or as matrices, with a row a frame. */
function turnsOf(array: NumpyArray, frameCount: number): Turn[] {
  const values = array.numbers();
  const perFrame = values.length / frameCount;
  const isMatrices = array.shape.length > 2 && array.shape.slice(-2).join() === '3,3';
  const count = perFrame / (isMatrices ? 9 : 3);
  if (!Number.isInteger(count) || count > 2 * BODY_JOINTS + 2 * HAND_JOINTS) return [];
  return Array.from({ length: count }, (_, joint): Turn => {
    if (!isMatrices) return (out, frame) => fromRotationVector(out, readVec3(scratch, values, frame * count + joint));
    return (out, frame) => {
      const at = (frame * count + joint) * 9;
      // gl-matrix reads columns, and NumPy gives rows.
      return quat.normalize(out, quat.conjugate(out, quat.fromMat3(out, values.subarray(at, at + 9))));
    };
  });
}

/** Estimators put an axis for the person first, of length 1. */
function rowsOf({ shape }: NumpyArray): number {
  const isBatchOfOne = shape[0] === 1 && shape.length > 2 && shape.at(-1) !== 3;
  return shape.length < 2 ? 1 : shape[isBatchOfOne ? 1 : 0];
}

export function readParameters(arrays: NumpyArrays, file: string): SmplParameters {
  const refuse = ({ name, shape }: NumpyArray, expected: string): never => {
    const cause = `"${name}" has the shape (${shape.join(', ')}), where SMPL motion has ${expected}`;
    throw new InputError({ file, cause, remedy: 'Save one person, with a row for each frame.' });
  };
  const [root, body, moves] = [ROOT, BODY, TRANSLATION].map((names) => firstOf(arrays, names));
  const main = (root && body) ?? firstOf(arrays, WHOLE);
  if (!main) throw new InputError({ file, cause: `it has no "${ROOT[1]}" beside its body's pose`, remedy: 'Add it.' });
  // AIST++ gives its translations for a scaled body.
  const scale = arrays.get('smpl_scaling')?.numbers()[0] ?? 1;
  const translations = moves?.numbers().map((value) => value / scale);
  const frameCount =
    translations && main.shape.includes(translations.length / 3) ? translations.length / 3 : rowsOf(main);
  if (moves && translations?.length !== frameCount * 3) refuse(moves, `(${frameCount}, 3)`);
  const turns = turnsOf(main, frameCount);

  if (!root || main !== body) {
    const { name, fingersAt } = MODELS[turns.length] ?? refuse(main, '72, 156 or 165 numbers a frame');
    const fingers = fingersAt === undefined ? [] : turns.slice(fingersAt);
    return { model: name, frameCount, turns: [...turns.slice(0, BODY_JOINTS), ...fingers], translations, warnings: [] };
  }
  const pelvis = turnsOf(root, frameCount);
  if (pelvis.length !== 1) refuse(root, `(${frameCount}, 3)`);
  if (!MODELS[turns.length + 1]) refuse(main, '63 or 69 numbers a frame');
  const hands = [['pose_hand'], ...HANDS].flatMap((names) => firstOf(arrays, names) ?? []);
  const fingers = hands.flatMap((hand) => turnsOf(hand, frameCount)).slice(0, 2 * HAND_JOINTS);
  const hasFingers = fingers.length === 2 * HAND_JOINTS;
  const unread = `${file}: its fingers are left out, as they are not 45 angles a hand. Save them with use_pca=False.`;
  return {
    model: firstOf(arrays, ['pose_jaw', 'jaw_pose', 'expression']) ? 'SMPL-X' : hands.length > 0 ? 'SMPL-H' : 'SMPL',
    frameCount,
    turns: [...pelvis, ...turns.slice(0, BODY_JOINTS - 1), ...(hasFingers ? fingers : [])],
    translations,
    warnings: hands.length > 0 && !hasFingers ? [unread] : [],
  };
}
