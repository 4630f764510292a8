// Tries a chain on samples of a performance, to see how much of a body part's motion it can show.
import { vec3 } from 'gl-matrix';
import type { Body } from '../../../body/body.js';
import { AT_EASE, poseFigure } from '../../../body/figure.js';
import { mean } from '../../../math/lists.js';
import { centroid } from '../../../math/new-vectors.js';
import { newQuat, relativeRotation, toRotationVector, unrotate } from '../../../math/rotations.js';
import { newVec3 } from '../../../math/vectors.js';
import type { Anatomy } from '../../../recognise/creature/anatomy.js';
import { aimOnParent, restStiffness, type Assignment } from '../drive/aims.js';
import { BodyGeometry } from '../../../tracking/geometry.js';
import { Frames } from '../../../ik/frames.js';
import { Solver } from '../../../ik/solver.js';
import type { BodyPart } from '../section.js';

/** A trial need only be rough: so many steps, or until one is shorter than the tolerance, in radians. */
const TRIAL = { steps: 12, tolerance: 0.03 };
/** A chain of more axes is slow to solve and can do almost anything, so it is tried on fewer samples. */
const LONG_CHAIN = 24;

/** How far a part strays from its mean over the samples: in limb lengths, or in radians. */
export function livelinessOf(part: BodyPart, samples: readonly Body[]): number {
  const measures = samples.map((body) => {
    const { limbs, heading, chest, head } = new BodyGeometry().update(body);
    if (part === 'trunk') return toRotationVector(newVec3(), relativeRotation(newQuat(), heading, chest));
    if (part === 'head') return toRotationVector(newVec3(), relativeRotation(newQuat(), chest, head));
    return unrotate(newVec3(), limbs[part].reach, limbs[part].anchor);
  });
  const middle = centroid(measures);
  return Math.sqrt(mean(measures.map((measure) => vec3.squaredDistance(measure, middle))));
}

/** The error that a chain is left with, as a share of the error that it would have if it stayed at rest. */
export function shareMissed(anatomy: Anatomy, assignment: Assignment, samples: readonly Body[]): number {
  const { linkage, limbs, rest } = anatomy;
  const scene = {
    anatomy,
    performer: new BodyGeometry(),
    neutral: new BodyGeometry().update(poseFigure(AT_EASE)),
    sway: 0,
  };
  const aim = aimOnParent(scene, assignment);
  const solver = new Solver(linkage, limbs[assignment.limb].variables, aim.terms, rest);
  solver.stiffness.set(restStiffness(anatomy));
  const [still, frames] = [new Frames(linkage, rest), new Frames(linkage)];
  let [asked, missed] = [0, 0];
  const stride = Math.ceil(solver.variables.length / LONG_CHAIN);
  for (const body of samples.filter((_body, index) => index % stride === 0)) {
    scene.performer.update(body);
    aim.aim(still, true);
    asked += Math.sqrt(solver.cost(still));
    frames.copy(still);
    solver.forget();
    solver.solve(frames, TRIAL.steps, TRIAL.tolerance);
    missed += Math.sqrt(solver.cost(frames));
  }
  return asked > 1e-6 ? Math.min(1, missed / asked) : 1;
}
