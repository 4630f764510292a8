// The demo's choreography, in seconds, metres and degrees.
import type { Side } from './joints.js';

/** Raised from hanging; swung forward from the side; rolled to turn the forearm up; the elbow's bend. */
export type Arm = [raise: number, forward: number, roll: number, elbow: number];

export interface Stance {
  lean: number;
  /** To the left. */
  sway: number;
  twist: number;
  nod: number;
  crouch: number;
  left: Arm;
  right: Arm;
}

export interface Footstep {
  side: Side;
  start: number;
  length: number;
  x: number;
  y: number;
  yaw: number;
  /** How far the foot is from the straight way at mid-step. */
  swing: [number, number, number];
}

export const DEMO_DURATION = 26;

const HANGING: Arm = [12, 0, 0, 15];
export const STANDING: Stance = { lean: 0, sway: 0, twist: 0, nod: 0, crouch: 0, left: HANGING, right: HANGING };

const wave = (time: number, period: number): number => Math.sin((2 * Math.PI * time) / period);
const bounce = (time: number, period: number): number => 0.5 - 0.5 * Math.cos((2 * Math.PI * time) / period);

/** When each move starts, and its stance by the time since then. */
export const MOVES: readonly (readonly [number, (time: number) => Partial<Stance>])[] = [
  // A greeting.
  [0.8, (t) => ({ right: [100, 25, 85, 65 + 28 * wave(t, 0.7)], sway: 7, nod: -6 })],
  // Conducting.
  [
    3.4,
    (t) => ({
      right: [68 + 26 * wave(t, 1), 55 + 22 * wave(t, 2), 45, 55 - 22 * wave(t + 0.1, 1)],
      left: [58 + 24 * wave(t, 2), 45 - 18 * wave(t, 4), 35, 50 + 18 * wave(t, 2)],
      lean: 7 + 6 * wave(t, 1),
      twist: 16 * wave(t, 4),
      nod: 9 * wave(t + 0.15, 1),
      crouch: 0.05 * bounce(t, 1),
    }),
  ],
  // A march forward and a turn.
  [
    7.4,
    (t) => ({
      left: [34 - 22 * wave(t - 0.4, 1.2), 35 - 40 * wave(t - 0.4, 1.2), -15, 70],
      right: [34 + 22 * wave(t - 0.4, 1.2), 35 + 40 * wave(t - 0.4, 1.2), -15, 70],
      twist: 10 * wave(t - 0.4, 1.2),
      crouch: 0.02,
    }),
  ],
  // Two deep bends.
  [
    11.4,
    (t) => {
      const depth = bounce(t, 1.8);
      const arm: Arm = [40 + 48 * depth, 70, 0, 25];
      return { crouch: 0.34 * depth, lean: 26 * depth, nod: -18 * depth, left: arm, right: arm };
    },
  ],
  // Side steps with the arms swaying overhead.
  [
    15,
    (t) => ({
      left: [125 - 30 * wave(t, 2), 15, 80, 35 - 20 * wave(t, 2)],
      right: [125 + 30 * wave(t, 2), 15, 80, 35 + 20 * wave(t, 2)],
      sway: 18 * wave(t, 2),
      crouch: 0.03,
    }),
  ],
  // Kicks.
  [
    19,
    (t) => ({
      left: [78, 10 - 25 * wave(t, 2), 10, 20],
      right: [78, 10 + 25 * wave(t, 2), 10, 20],
      lean: -6,
      crouch: 0.03,
    }),
  ],
  // A bow.
  [
    21.6,
    (t) => ({ lean: 48 * bounce(t, 3), nod: 20, right: [35, 70, -25, 100], left: [55, -25, 0, 15], crouch: 0.05 }),
  ],
  [24.3, () => ({})],
];

function step(
  side: Side,
  start: number,
  x: number,
  y: number,
  yaw = 0,
  swing: Footstep['swing'] = [0, 0, 0.09],
  length = 0.5,
): Footstep {
  return { side, start, length, x, y, yaw, swing };
}

const KNEE_UP: Footstep['swing'] = [0.08, 0, 0.28];

export const FOOTSTEPS: readonly Footstep[] = [
  step('left', 7.8, 0.2, 0.12, 0, KNEE_UP, 0.6),
  step('right', 8.4, 0.42, -0.1, 10, KNEE_UP, 0.6),
  step('left', 9, 0.55, 0.22, 35, KNEE_UP, 0.6),
  step('right', 9.6, 0.74, 0.06, 40, KNEE_UP, 0.6),
  step('left', 10.2, 0.56, 0.3, 25, KNEE_UP, 0.6),
  step('right', 10.8, 0.62, -0.04, 0, KNEE_UP, 0.6),
  step('right', 15.2, 0.45, -0.36, -15),
  step('left', 15.8, 0.46, -0.1, -10),
  step('right', 16.4, 0.22, -0.5, -25),
  step('left', 17, 0.27, -0.24, -15),
  step('left', 17.7, 0.05, 0.12),
  step('right', 18.3, 0, -0.12),
  step('left', 19.3, 0, 0.12, 0, [0.55, 0.08, 0.36], 1),
  step('right', 20.4, 0, -0.12, 0, [0.2, -0.5, 0.3], 1),
];
