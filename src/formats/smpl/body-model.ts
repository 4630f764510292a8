// The joints of a user's own SMPL body model, for a person's shape: J_regressor · (v_template + shapedirs · betas).
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { ReadonlyVec3 } from 'gl-matrix';
import { InputError } from '../../errors.js';
import { sum } from '../../math/lists.js';
import { minus } from '../../math/new-vectors.js';
import { fileSource, startsWith } from '../bytes.js';
import { readNumpy, NPZ_MAGIC } from '../numpy/read.js';
import { BODY_JOINTS, MODELS, SMPL_JOINTS, type SmplJoint } from './skeleton.js';

interface BodyModel {
  readonly name: string;
  readonly fingersAt?: number;
  /** For each joint and axis: its mean place, and then its change with each beta. */
  readonly terms: readonly (readonly Float64Array[])[];
}

/** After this many shape directions, SMPL-X's are for the face's expression. */
const MOST_BETAS = 300;

async function readBodyModel(file: string): Promise<BodyModel> {
  const refuse = (): never => {
    const remedy = 'Name a .npz with v_template, shapedirs and J_regressor, as SMPL-H and SMPL-X are published.';
    throw new InputError({ file, cause: 'it is not a SMPL body model in plain arrays', remedy });
  };
  const source = await fileSource(file);
  if (!startsWith(await source.read(0, NPZ_MAGIC.length), NPZ_MAGIC)) refuse();
  const arrays = await readNumpy(source);
  const [template, directions, regressor] = ['v_template', 'shapedirs', 'J_regressor'].map((name) =>
    (arrays.get(name) ?? refuse()).numbers(),
  );
  const [vertices, betas] = [template.length / 3, directions.length / template.length];
  const kind = MODELS[regressor.length / vertices];
  if (!kind || !Number.isInteger(betas)) return refuse();
  const termsOf = (joint: number, axis: number): Float64Array => {
    const terms = new Float64Array(1 + Math.min(betas, MOST_BETAS));
    regressor.subarray(joint * vertices, (joint + 1) * vertices).forEach((weight, vertex) => {
      if (weight === 0) return;
      terms[0] += weight * template[vertex * 3 + axis];
      for (let at = 1; at < terms.length; at++) terms[at] += weight * directions[(vertex * 3 + axis) * betas + at - 1];
    });
    return terms;
  };
  const joints = { length: regressor.length / vertices };
  return { ...kind, terms: Array.from(joints, (_, joint) => [0, 1, 2].map((axis) => termsOf(joint, axis))) };
}

/** In a folder, the file for a kind of model and a gender, under the names that their makers use. */
function fileIn(path: string, model: string, gender: string): string {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
  const kind = model.replace('-', '');
  const names = [`${kind}_${gender.toUpperCase()}.npz`, join(gender, 'model.npz')];
  const found = [kind.toLowerCase(), '']
    .flatMap((inner) => names.map((name) => join(path, inner, name)))
    .find((file) => existsSync(file));
  if (found) return found;
  throw new InputError({ file: path, cause: `it has no ${names.join(' or ')}`, remedy: "Name the model's file." });
}

/** A model is 100 MB, and a data set has thousands of clips. */
const models = new Map<string, BodyModel>();

export interface Person {
  /** Such as "SMPL-X". */
  readonly model: string;
  readonly gender: string;
  readonly betas: ArrayLike<number>;
}

/** `SMPL_JOINTS` for one person, from a model's file or a folder of models, and the kind of model that gave them. */
export async function shapedJoints(path: string, person: Person): Promise<{ joints: SmplJoint[]; model: string }> {
  const file = fileIn(path, person.model, person.gender);
  const model = models.get(file) ?? (await readBodyModel(file));
  models.set(file, model);
  const weights = [1, ...Array.from(person.betas)];
  const placeOf = (joint: number): ReadonlyVec3 =>
    model.terms[joint < BODY_JOINTS ? joint : joint - BODY_JOINTS + (model.fingersAt ?? 0)].map((terms) =>
      sum(weights.slice(0, terms.length).map((weight, at) => weight * terms[at])),
    );
  const joints = SMPL_JOINTS.map((joint, index) => {
    if (index >= BODY_JOINTS && model.fingersAt === undefined) return joint;
    return { ...joint, offset: joint.parent < 0 ? placeOf(index) : minus(placeOf(index), placeOf(joint.parent)) };
  });
  return { joints, model: model.name };
}
