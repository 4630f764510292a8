import type { Body } from '../../src/body/body.js';
import type { Plan } from '../../src/mapping/plan.js';
import { Animator } from '../../src/pipeline/animator.js';
import type { Character } from '../../src/rig/character.js';
import { Measures } from '../../src/tracking/measures.js';

/** Poses a character for complete Bodies, with no tracking before it. The Pose is reused. */
export function animatorOf(character: Character, plan: Plan, { raw = false, isNoisy = false } = {}) {
  const measures = new Measures();
  const animator = new Animator({ character, plan, files: [] }, measures, { raw });
  return (body: Body, step = 1 / 30) => {
    measures.update(body, step, isNoisy);
    animator.move(0);
    return animator.pose;
  };
}
