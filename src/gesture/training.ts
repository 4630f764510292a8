import { clamp, median } from '../math/scalars.js';
import { dot, factorise, solve } from '../math/linear.js';
import { ordinaryMovements } from './ordinary.js';
import { listGestures, NO_GESTURE, type Example } from './set.js';
import { SIGNATURE_LENGTH, signatureOf } from './signature.js';

/** Movement that is no gesture. The larger its `ridge`, the less it counts. */
export interface CounterExample {
  readonly signature: Float64Array;
  readonly ridge: number;
}

export interface TrainedGesture {
  readonly name: string;
  readonly signatures: readonly Float64Array[];
  /** A signature's score is its dot product with these. */
  readonly weights: Float64Array;
  readonly leastScore: number;
  /** The least likeness to the nearest example. */
  readonly leastLikeness: number;
}

/** What judging a movement needs. Plain data, so a thread of its own can work it out. */
export interface Training {
  readonly gestures: readonly TrainedGesture[];
  readonly noneWeights: Float64Array | undefined;
}

const EXAMPLE_RIDGE = 0.1;
const ORDINARY_RIDGE = 0.2;
/** How alike two performances of a gesture are taken to be, where a lone example cannot show it. */
const USUAL_AGREEMENT = 0.82;

/** Ridge regression on the examples' signatures: one linear solve, and no iteration. */
export function train(examples: readonly Example[], counterExamples: readonly CounterExample[] = []): Training {
  const lessons = [
    ...examples.map(({ postures }) => ({ signature: signatureOf(postures), ridge: EXAMPLE_RIDGE })),
    ...ordinaryMovements().map((postures) => ({ signature: signatureOf(postures), ridge: ORDINARY_RIDGE })),
    ...counterExamples,
  ];
  const factor = lessons.map((lesson, i) =>
    Float64Array.from({ length: i + 1 }, (_, j) =>
      i === j ? 1 + lesson.ridge : dot(lesson.signature, lessons[j].signature),
    ),
  );
  factorise(factor);
  const names = listGestures({ examples });
  const classes = names.map(({ name }) => {
    const isOwn = (_lesson: unknown, index: number): boolean => examples.at(index)?.name === name;
    const shares = Float64Array.from(lessons, (lesson, index) => Number(isOwn(lesson, index)));
    solve(factor, shares);
    const weights = new Float64Array(SIGNATURE_LENGTH);
    lessons.forEach((lesson, index) => {
      for (let at = 0; at < SIGNATURE_LENGTH; at++) weights[at] += shares[index] * lesson.signature[at];
    });
    const signatures = lessons.filter(isOwn).map((lesson) => lesson.signature);
    return { name, signatures, weights, ...thresholdsOf(signatures, weights) };
  });
  return {
    gestures: classes.filter(({ name }) => name !== NO_GESTURE),
    noneWeights: classes.find(({ name }) => name === NO_GESTURE)?.weights,
  };
}

/** Examples that differ from one another, or that are like another gesture's, lower what is asked of a performance. */
function thresholdsOf(
  signatures: readonly Float64Array[],
  weights: Float64Array,
): Pick<TrainedGesture, 'leastScore' | 'leastLikeness'> {
  const toNearest = signatures.map((own) =>
    Math.max(...signatures.map((other) => (other === own ? 0 : dot(own, other)))),
  );
  const agreement = signatures.length > 1 ? median(toNearest) : USUAL_AGREEMENT;
  // The constants come from cross-validation on training subjects. The caps leave room for other performers.
  const share = clamp(0.38 + 0.4 * (agreement - 0.6), 0.35, 0.5);
  return {
    leastScore: share * median(signatures.map((own) => dot(own, weights))),
    leastLikeness: clamp(agreement - 0.23, 0.4, 0.7),
  };
}
