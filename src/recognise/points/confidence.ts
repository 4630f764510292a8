import type { TrackerLayout } from '../../body/layouts.js';

/** The confidence of a joint that the tracker inferred, and the least of one that it placed at all. */
const INFERRED = 0.5;
const PLACED = 0.01;

/** A Kinect's tracking state (0 to 2) or Azure's confidence level (0 to 3). */
export function confidenceOfState(state: number): number {
  return state === 0 ? 0 : state === 1 ? INFERRED : 1;
}

/** How to read a file's confidences, given some of them. Undefined if they are no confidences. */
export function confidenceScale(
  layout: TrackerLayout,
  values: readonly number[],
  { isNamed = false } = {},
): ((value: number) => number) | undefined {
  const known = values.filter((value) => !Number.isNaN(value));
  const highest = known.reduce((a, b) => Math.max(a, b), 0);
  if (highest === 0 || known.some((value) => value < 0)) return undefined;
  const least = layout.doubtsGoodJoints ? INFERRED : PLACED;
  if (highest <= 1) return (value) => (value < 1 ? Math.max(value, least) : 1);
  if (highest <= 3) return known.every(Number.isInteger) ? confidenceOfState : undefined;
  // Per cent, as the ZED gives them. Without a name, any number could be.
  return isNamed && highest <= 100 ? (value) => (value < 100 ? Math.max(value / 100, least) : 1) : undefined;
}

const STATES: Readonly<Record<string, number>> = {
  nottracked: 0,
  none: 0,
  inferred: 1,
  low: 1,
  tracked: 2,
  medium: 2,
  high: 3,
};

/** The number of a tracking state that is spelt out; NaN for other text. */
export function stateNamed(text: string): number {
  const word = text.toLowerCase().replace(/^trackingstate|[^a-z]/g, '');
  return Object.hasOwn(STATES, word) ? STATES[word] : NaN;
}
