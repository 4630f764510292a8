import { clamp, median } from '../math/scalars.js';
import { dot, factorise, solve } from './linear.js';
import { countOf, type Movement } from './movement.js';
import { ordinaryMovements } from './ordinary.js';
import { excessOver } from './pose-detector.js';
import { listGestures, NO_GESTURE, type Example } from './set.js';
import { SIGNATURE_LENGTH, signatureOf, writeSignature } from './signature.js';
import { isStill, meanPosture, poseOf } from './stillness.js';

/** Movement that is no gesture. The larger its `ridge`, the less it counts. */
export interface CounterExample {
  readonly signature: Float64Array;
  readonly ridge: number;
}

export interface Verdict {
  /** The gesture that fits best. */
  name: string;
  /** About 1 for an example of that gesture, and about 0 for one of another. */
  score: number;
  /** Whether it fits well enough to count. */
  accepted: boolean;
}

interface Gesture {
  readonly name: string;
  readonly signatures: readonly Float64Array[];
  /** A signature's score is its dot product with these. */
  readonly weights: Float64Array;
  readonly leastScore: number;
  /** The least likeness to the nearest example. */
  readonly leastLikeness: number;
}

const EXAMPLE_RIDGE = 0.1;
const ORDINARY_RIDGE = 0.2;
/** How alike two performances of a gesture are taken to be, where a lone example cannot show it. */
const USUAL_AGREEMENT = 0.82;

const signature = new Float64Array(SIGNATURE_LENGTH);

/** Tells gestures apart by ridge regression on their signatures: one linear solve, and no iteration. */
export class Classifier {
  private readonly gestures: readonly Gesture[];
  private readonly noneWeights: Float64Array | undefined;
  private readonly verdict: Verdict = { name: NO_GESTURE, score: 0, accepted: false };

  constructor(
    private readonly examples: readonly Example[],
    counterExamples: readonly CounterExample[] = [],
  ) {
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
    this.gestures = classes.filter(({ name }) => name !== NO_GESTURE);
    this.noneWeights = classes.find(({ name }) => name === NO_GESTURE)?.weights;
  }

  /** The gesture that a clip shows, or `none`. With `closed`, the best fit however poor. */
  classify(clip: Movement, closed = false): string {
    const { name, accepted } = this.judge(clip.postures, 0, countOf(clip.postures) - 1);
    if (closed) return name;
    // The signatures of still clips are all much alike, so a pose is checked bone by bone, as it is when spotted.
    const own = this.examples.filter((example) => example.name === name);
    const isPose = isStill(clip) && own.every(isStill);
    const fits = isPose ? own.some((example) => excessOver(poseOf(example), meanPosture(clip)) <= 0) : accepted;
    return fits ? name : NO_GESTURE;
  }

  /** Judges the postures from row `first` to row `last`. The verdict holds until the next call. */
  judge(postures: Float64Array, first: number, last: number): Readonly<Verdict> {
    const { verdict } = this;
    writeSignature(signature, postures, first, last);
    let best: Gesture | undefined;
    for (const gesture of this.gestures) {
      const score = dot(gesture.weights, signature);
      if (best && score <= verdict.score) continue;
      best = gesture;
      verdict.score = score;
    }
    if (!best) return verdict;
    verdict.name = best.name;
    const rival = this.noneWeights ? dot(this.noneWeights, signature) : 0;
    verdict.accepted = verdict.score >= Math.max(best.leastScore, rival) && resemblesAnExample(best);
    return verdict;
  }
}

function resemblesAnExample({ signatures, leastLikeness }: Gesture): boolean {
  for (const example of signatures) if (dot(example, signature) >= leastLikeness) return true;
  return false;
}

/** Examples that differ from one another, or that are like another gesture's, lower what is asked of a performance. */
function thresholdsOf(
  signatures: readonly Float64Array[],
  weights: Float64Array,
): Pick<Gesture, 'leastScore' | 'leastLikeness'> {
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
