import { DEGREE } from '../math/scalars.js';
import { PART, POSTURE_AT_EASE, POSTURE_WIDTH as WIDTH } from './posture.js';

/** In degrees: the swing of the thigh and of the arm, the knee's deepest bend, and the elbow's steady one. */
interface Gait {
  readonly thigh: number;
  readonly knee: number;
  readonly arm: number;
  readonly elbow: number;
}

const WALK: Gait = { thigh: 22, knee: 55, arm: 15, elbow: 20 };
const RUN: Gait = { thigh: 30, knee: 90, arm: 30, elbow: 90 };

/** In degrees: the upper arm's lift, the elbow's bend, and how far out from straight ahead. */
interface Reach {
  readonly lift: number;
  readonly bend: number;
  readonly aside: number;
}

/** To the waist, the face, a table, the head and the side. */
const REACHES: readonly Reach[] = [
  { lift: 20, bend: 70, aside: 0 },
  { lift: 40, bend: 120, aside: -10 },
  { lift: 70, bend: 20, aside: 0 },
  { lift: 90, bend: 70, aside: 30 },
  { lift: 60, bend: 20, aside: 70 },
];

const ROWS = 32;

/** `strides` of a gait, each of two steps, from `phase` strides after the left foot passed the right. */
function stride(gait: Gait, phase: number, strides: number): Float64Array {
  const postures = new Float64Array(ROWS * WIDTH);
  for (let row = 0; row < ROWS; row++) {
    const posture = postures.subarray(row * WIDTH, (row + 1) * WIDTH);
    posture.set(POSTURE_AT_EASE);
    const swing = (part: number, forward: number): void =>
      posture.set([Math.sin(forward * DEGREE), 0, -Math.cos(forward * DEGREE)], part);
    for (const side of [0, 1]) {
      const angle = 2 * Math.PI * (phase + side / 2 + (strides * row) / (ROWS - 1));
      const thigh = gait.thigh * (0.4 + Math.sin(angle));
      const arm = -gait.arm * (0.4 + Math.sin(angle));
      swing(side ? PART.rightThigh : PART.leftThigh, thigh);
      swing(
        side ? PART.rightShin : PART.leftShin,
        thigh - gait.knee * (0.15 + 0.85 * Math.max(0, Math.cos(angle)) ** 2),
      );
      swing(side ? PART.rightUpperArm : PART.leftUpperArm, arm);
      swing(side ? PART.rightForearm : PART.leftForearm, arm + gait.elbow);
    }
  }
  return postures;
}

/** The arms that start at these parts go out and come back. */
function reach(arms: readonly number[], { lift, bend, aside }: Reach): Float64Array {
  const postures = new Float64Array(ROWS * WIDTH);
  for (let row = 0; row < ROWS; row++) {
    const share = Math.min(1, 1.3 * Math.sin((Math.PI * row) / (ROWS - 1)) ** 2);
    postures.set(POSTURE_AT_EASE, row * WIDTH);
    for (const arm of arms) {
      const outward = (arm === PART.leftUpperArm ? aside : -aside) * DEGREE;
      [lift, lift + bend].forEach((degrees, bone) => {
        const angle = (10 + share * (degrees - 10)) * DEGREE;
        const direction = [Math.sin(angle) * Math.cos(outward), Math.sin(angle) * Math.sin(outward), -Math.cos(angle)];
        postures.set(direction, row * WIDTH + arm + 3 * bone);
      });
    }
  }
  return postures;
}
/** Standing, walking, running and reaching, as sketches. Every set learns to tell its gestures from these. */
export function ordinaryMovements(): Float64Array[] {
  const strides = [WALK, RUN].flatMap((gait) =>
    [0, 0.25, 0.5, 0.75].flatMap((phase) => [0.5, 1].map((count) => stride(gait, phase, count))),
  );
  const { leftUpperArm: left, rightUpperArm: right } = PART;
  const reaches = [[left], [right], [left, right]].flatMap((arms) => REACHES.map((goal) => reach(arms, goal)));
  return [Float64Array.from([...POSTURE_AT_EASE, ...POSTURE_AT_EASE]), ...strides, ...reaches];
}
