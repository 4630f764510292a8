// A synthetic performer who acts out scripts of arm positions.
import { quat, vec3 } from 'gl-matrix';
import { poseFigure, type Posture } from '../../src/body/figure.js';
import { FINGERS_END, JOINT_NAMES, SIDES } from '../../src/body/joints.js';
import { addExample, EMPTY_SET, type GestureSet, type TimedBody } from '../../src/gesture/set.js';
import { buildSpottingModel } from '../../src/gesture/model.js';
import { Spotter } from '../../src/gesture/spotter.js';
import { fromEuler } from '../../src/math/euler.js';
import { newQuat } from '../../src/math/rotations.js';
import { DEGREE, lerp, smoothstep } from '../../src/math/scalars.js';
import { FORWARD, LEFT, UP } from '../../src/math/vectors.js';

/** Degrees: raised from hanging, swung forward from the side, rolled to turn the forearm up, and the elbow's bend. */
type Arm = [raise: number, forward: number, roll: number, elbow: number];
/** The seconds taken to reach a position, and the right and left arm in it. */
export type Step = [seconds: number, right?: Arm, left?: Arm];

const DOWN: Arm = [12, 0, 0, 15];
export const rest = (seconds: number): Step[] => [[seconds]];
const both = (seconds: number, arm: Arm): Step => [seconds, arm, arm];
export const hold = (arm: Arm, seconds: number): Step[] => [both(0.5, arm), both(seconds, arm), [0.5]];
export const repeat = (count: number, steps: Step[]) => Array.from({ length: count }, () => steps).flat();

export const ARMS = {
  level: [90, 0, 0, 0],
  forearmsUp: [90, 0, 90, 90],
  overhead: [165, 0, 90, 10],
  onHips: [45, -10, -80, 95],
} satisfies Record<string, Arm>;

export const wave = (count: number): Step[] => [
  [0.4, [95, 20, 85, 50]],
  ...repeat(count, [
    [0.3, [95, 20, 85, 105]],
    [0.3, [95, 20, 85, 50]],
  ]),
  [0.4],
];
export const clap = (count: number): Step[] => [
  both(0.5, [60, 60, 0, 35]),
  ...repeat(count, [both(0.18, [60, 88, 0, 35]), both(0.22, [60, 60, 0, 35])]),
  [0.5],
];

export const MOVES = {
  swipe: [[0.4, [85, 0, 0, 10]], [0.5, [85, 125, 0, 30]], [0.4]],
  'swipe-back': [[0.4, [85, 125, 0, 30]], [0.5, [85, 0, 0, 10]], [0.4]],
  point: [[0.5, DOWN, [150, 30, 60, 110]], [0.3, DOWN, [120, 40, 60, 0]], [0.5]],
  flap: [both(0.4, [130, 0, 0, 0]), both(0.3, [50, 0, 0, 0]), both(0.3, [130, 0, 0, 0]), [0.4]],
} satisfies Record<string, Step[]>;

export interface Manner {
  rate?: number;
  speed?: number;
  size?: number;
  /** Degrees about the vertical, and of a sensor that looks down. */
  heading?: number;
  pitch?: number;
  place?: [number, number, number];
  /** The most that a joint is off along each axis, in metres. */
  noise?: number;
  unseen?: RegExp;
}

export function perform(steps: Step[], manner: Manner = {}): TimedBody[] {
  const { rate = 30, speed = 1, size = 1, heading = 0, pitch = 0, place = [0, 0, 0], noise = 0.004, unseen } = manner;
  const turn = fromEuler(newQuat(), [heading * DEGREE, pitch * DEGREE, 0], [UP, LEFT, FORWARD]);
  let seed = steps.length + Math.round(1000 * speed);
  const random = () => ((seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647) * 2 - 1;
  return Array.from({ length: Math.floor((durationOf(steps) / speed) * rate) + 1 }, (_, index) => {
    const body = poseFigure(postureAt(steps, (index / rate) * speed));
    body.joints.slice(0, FINGERS_END).forEach((joint, at) => {
      vec3.scaleAndAdd(joint.position, place, vec3.transformQuat(joint.position, joint.position, turn), size);
      vec3.scaleAndAdd(joint.position, joint.position, [random(), random(), random()], noise);
      if (unseen?.test(JOINT_NAMES[at])) joint.confidence = 0;
    });
    return { time: index / rate, body };
  });
}

export const durationOf = (steps: Step[]) => steps.reduce((sum, [seconds]) => sum + seconds, 0);

function postureAt(steps: Step[], time: number) {
  const posture: Posture = {};
  for (const side of SIDES) {
    let arm: number[] = DOWN;
    let start = 0;
    for (const [seconds, right = DOWN, left = DOWN] of steps) {
      const share = smoothstep(start, (start += seconds), time);
      arm = arm.map((angle, at) => lerp(angle, (side === 'left' ? left : right)[at], share));
    }
    const [raise, forward, roll, elbow] = arm;
    const outward = side === 'left' ? DEGREE : -DEGREE;
    posture[`${side}_shoulder`] = fromEuler(
      newQuat(),
      [-forward * outward, (raise - 90) * outward, -roll * DEGREE],
      [UP, FORWARD, LEFT],
    );
    posture[`${side}_elbow`] = quat.setAxisAngle(newQuat(), UP, -elbow * outward);
  }
  return posture;
}

export const padded = (steps: Step[]) => [...rest(1), ...steps, ...rest(1)];

/** One example of each move. */
export const teach = (moves: Record<string, Step[]> = MOVES, manner?: Manner) =>
  Object.entries(moves).reduce(
    (set, [name, steps]) => addExample(set, name, perform(padded(steps), manner)),
    EMPTY_SET,
  );

export function spot(set: GestureSet, bodies: TimedBody[], builtIn = set.examples.length === 0) {
  const spotter = new Spotter(buildSpottingModel(set), { builtIn });
  return bodies.flatMap(({ body, time }) => {
    const event = spotter.push(body, time);
    return event ? [{ ...event, firedAt: time }] : [];
  });
}

export const namesIn = (...args: Parameters<typeof spot>) => spot(...args).map(({ name }) => name);
