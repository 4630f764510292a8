import fc from 'fast-check';
import { quat, vec3 } from 'gl-matrix';
import { describe, expect, test } from 'vitest';
import { understand } from '../../src/recognise/creature/anatomy.js';
import { ContactBarrier } from '../../src/ik/barriers.js';
import { BoundedStep } from '../../src/ik/bounded-step.js';
import { Frames } from '../../src/ik/frames.js';
import { BASE, pivotOf, WORLD } from '../../src/ik/linkage.js';
import { NormalEquations } from '../../src/ik/normal-equations.js';
import { Solver } from '../../src/ik/solver.js';
import { DirectionTask, PointTask, RotationTask } from '../../src/ik/tasks.js';
import type { Term } from '../../src/ik/term.js';
import { newQuat } from '../../src/math/rotations.js';
import { newVec3 } from '../../src/math/vectors.js';
import { createWorldPose, forwardKinematics } from '../../src/rig/kinematics.js';
import { createPose } from '../../src/rig/pose.js';
import { lever, load, wheeledTorso } from '../mapping/solver/robots.js';

const character = await load(wheeledTorso());
const { linkage } = understand(character);
const axisOf = (link: string) => linkage.axes.findIndex(({ node }) => character.rig.names[node] === link);
const near = (link: string, offset = [0.02, 0.03, -0.1]) => ({
  frame: axisOf(link),
  at: vec3.add(newVec3(), linkage.axes[axisOf(link)].origin, offset),
});
const numbers = (length: number) =>
  fc.array(
    fc.integer({ min: -1000, max: 1000 }).map((value) => value / 1000),
    { minLength: length, maxLength: length },
  );

function posed(amounts: readonly number[]) {
  const frames = new Frames(linkage);
  amounts.forEach((amount, axis) => frames.advance(axis, amount));
  frames.update();
  return frames;
}

function errorAfter(term: Term, start: Frames, axis: number, amount: number) {
  const frames = new Frames(linkage);
  frames.copy(start);
  frames.advance(axis, amount);
  frames.update();
  term.measure(frames);
  return [...term.error];
}

test("the solver's frames agree with the Rig's forward kinematics", () => {
  fc.assert(
    fc.property(numbers(linkage.axes.length), (amounts) => {
      const frames = posed(amounts);
      const pose = createPose(character.rig);
      linkage.axes.forEach(({ joint }, axis) => joint >= 0 && (pose.values[joint] = amounts[axis]));
      frames.rotationOf(pose.rootRotation, BASE);
      frames.locate(pose.rootPosition, { frame: BASE, at: [0, 0, 0] });
      const { positions } = forwardKinematics(createWorldPose(character.rig), character.rig, pose);
      linkage.axes.forEach(({ node, origin }, frame) => {
        if (node >= 0)
          expect(vec3.distance(frames.locate(newVec3(), { frame, at: origin }), positions[node])).toBeLessThan(1e-12);
      });
    }),
    { numRuns: 20 },
  );
});

describe('Jacobians', () => {
  const shoulder = pivotOf(linkage, axisOf('left_shoulder_roll'));
  const wrist = near('left_wrist');
  const capsule = (link: string) => ({ from: near(link, [0, 0, 0]), to: near(link), radius: 0.05 });
  // Angular errors are logarithms, whose Jacobians are exact on the target. The gradient test covers the rest.
  /** Between two points, or a point and the floor. */
  const barrier = (first, second) => {
    const probe = { gap: 0, point: newVec3(), normal: newVec3(0, 0, 1), measure: () => true };
    const term = new ContactBarrier(linkage, probe, [first.frame, second.frame ?? WORLD], Infinity, 1);
    const measure = term.measure.bind(term);
    term.measure = (frames) => {
      probe.gap = frames.locate(probe.point, first)[2];
      if (second !== WORLD)
        probe.gap = vec3.length(vec3.subtract(probe.normal, probe.point, frames.locate(newVec3(), second)));
      vec3.normalize(probe.normal, probe.normal);
      measure(frames);
    };
    return term;
  };
  const terms: Record<string, (frames: Frames) => Term> = {
    'a point': () => new PointTask(linkage, wrist, 0.5, 1),
    'a point against a parent frame': (frames) => {
      const task = new PointTask(linkage, wrist, 0.5, 1, BASE);
      vec3.subtract(
        task.target,
        frames.locate(newVec3(), wrist),
        frames.locate(newVec3(), { frame: BASE, at: [0, 0, 0] }),
      );
      vec3.transformQuat(task.target, task.target, quat.conjugate(newQuat(), frames.rotationOf(newQuat(), BASE)));
      return task;
    },
    'a direction': (frames) => {
      const task = new DirectionTask(linkage, shoulder, wrist, 1);
      vec3.normalize(
        task.target,
        vec3.subtract(task.target, frames.locate(newVec3(), wrist), frames.locate(newVec3(), shoulder)),
      );
      return task;
    },
    'a rotation': (frames) => {
      const task = new RotationTask(linkage, wrist.frame, 1);
      frames.rotationOf(task.target, wrist.frame);
      return task;
    },
    'the floor': () => barrier(wrist, WORLD),
    'two balls': () => barrier(wrist, capsule('right_elbow').to),
  };
  const STEP = 1e-6;

  test.for(Object.keys(terms))('that of %s matches finite differences along every axis', (name) => {
    fc.assert(
      fc.property(numbers(linkage.axes.length), (amounts) => {
        const frames = posed(amounts.map((amount, axis) => amount + 0.01 * axis));
        const term = terms[name](frames);
        term.measure(frames);
        term.differentiate(frames);
        for (const axis of linkage.axes.keys()) {
          const [before, after] = [-STEP, STEP].map((amount) => errorAfter(term, frames, axis, amount));
          const column = term.axes.indexOf(axis);
          const expected = column < 0 ? [0, 0, 0] : term.jacobian.subarray(column * 3, column * 3 + 3);
          expect(
            vec3.distance(
              before.map((value, k) => (value - after[k]) / (2 * STEP)),
              expected,
            ),
          ).toBeLessThan(1e-5);
        }
      }),
      { numRuns: 15 },
    );
  });

  test.for(['a direction', 'a rotation'])('that of %s gives the gradient of its cost far from the target', (name) => {
    fc.assert(
      fc.property(numbers(linkage.axes.length), (amounts) => {
        const [term, frames] = [terms[name](posed([])), posed(amounts.map((amount) => amount / 2))];
        term.measure(frames);
        term.differentiate(frames);
        const error = [...term.error];
        term.axes.forEach((axis, column) => {
          const [before, after] = [-STEP, STEP].map(
            (amount) => vec3.squaredLength(errorAfter(term, frames, axis, amount)) / 2,
          );
          expect((before - after) / (2 * STEP)).toBeCloseTo(vec3.dot(error, term.jacobian.subarray(column * 3)), 5);
        });
      }),
      { numRuns: 15 },
    );
  });
});

test('a bounded step meets the conditions for the least cost within its bounds', () => {
  const size = 7;
  const equations = new NormalEquations(size);
  // One instance throughout, so that each problem starts from the bounds that held in the last.
  const box = new BoundedStep(equations);
  fc.assert(
    fc.property(numbers(size * size), numbers(size), numbers(size), (factor, right, bounds) => {
      const entry = (i: number, j: number) =>
        right.reduce((sum, _, k) => sum + factor[k * size + i] * factor[k * size + j], i === j ? 0.01 : 0);
      for (let i = 0; i < size; i++) {
        for (let j = i; j < size; j++) equations.matrix[i * size + j] = entry(i, j);
        [equations.right[i], box.least[i], box.most[i]] = [right[i], -Math.abs(bounds[i]), 0.3];
      }
      box.minimise();
      box.step.forEach((value, i) => {
        const pull = box.step.reduce((sum, other, j) => sum - entry(i, j) * other, right[i]);
        expect(value).toBeGreaterThanOrEqual(box.least[i]);
        expect(value).toBeLessThanOrEqual(box.most[i]);
        if (value > box.least[i] + 1e-8) expect(pull).toBeGreaterThan(-1e-5);
        if (value < box.most[i] - 1e-8) expect(pull).toBeLessThan(1e-5);
      });
    }),
  );
});

test('the solver reaches a point that only a leader and its mimic together can reach', async () => {
  const { linkage: own, limbs, rest } = understand(await load(lever({ follower: true })));
  const tip = { frame: limbs[0].axes[1], at: limbs[0].tip };
  const task = new PointTask(own, tip, 0.4, 1);
  vec3.set(task.target, -0.3 * Math.sin(0.6) - 0.1 * Math.sin(0.1), 0, -0.3 * Math.cos(0.6) - 0.1 * Math.cos(0.1));
  const frames = new Frames(own, rest);
  new Solver(own, limbs[0].variables, [task], rest).solve(frames, 30, 1e-9);
  expect(frames.values[limbs[0].axes[0]]).toBeCloseTo(0.6, 6);
});
