import { dot } from '../math/linear.js';
import { countOf, type Movement } from './movement.js';
import { excessOver } from './pose-detector.js';
import { NO_GESTURE, type Example } from './set.js';
import { SIGNATURE_LENGTH, writeSignature } from './signature.js';
import { isStill, meanPosture, poseOf } from './stillness.js';
import { train, type TrainedGesture, type Training } from './training.js';

export interface Verdict {
  /** The gesture that fits best. */
  name: string;
  /** About 1 for an example of that gesture, and about 0 for one of another. */
  score: number;
  /** Whether it fits well enough to count. */
  accepted: boolean;
}

const signature = new Float64Array(SIGNATURE_LENGTH);
const verdict: Verdict = { name: NO_GESTURE, score: 0, accepted: false };

/** Judges the postures from row `first` to row `last`. The verdict holds until the next call. */
export function judge(
  { gestures, noneWeights }: Training,
  postures: Float64Array,
  first: number,
  last: number,
): Readonly<Verdict> {
  writeSignature(signature, postures, first, last);
  let best: TrainedGesture | undefined;
  verdict.score = 0;
  for (const gesture of gestures) {
    const score = dot(gesture.weights, signature);
    if (best && score <= verdict.score) continue;
    best = gesture;
    verdict.score = score;
  }
  const rival = noneWeights ? dot(noneWeights, signature) : 0;
  verdict.name = best?.name ?? NO_GESTURE;
  verdict.accepted =
    best !== undefined && verdict.score >= Math.max(best.leastScore, rival) && resemblesAnExample(best);
  return verdict;
}

function resemblesAnExample({ signatures, leastLikeness }: TrainedGesture): boolean {
  for (const example of signatures) if (dot(example, signature) >= leastLikeness) return true;
  return false;
}

/** Names the gesture in a clip that has been cut to it. */
export class Classifier {
  private readonly training: Training;

  constructor(private readonly examples: readonly Example[]) {
    this.training = train(examples);
  }

  /** The gesture that a clip shows, or `none`. With `closed`, the best fit however poor. */
  classify(clip: Movement, closed = false): string {
    const { name, accepted } = judge(this.training, clip.postures, 0, countOf(clip.postures) - 1);
    if (closed) return name;
    // The signatures of still clips are all much alike, so a pose is checked bone by bone, as it is when spotted.
    const own = this.examples.filter((example) => example.name === name);
    const isPose = isStill(clip) && own.every(isStill);
    const fits = isPose ? own.some((example) => excessOver(poseOf(example), meanPosture(clip)) <= 0) : accepted;
    return fits ? name : NO_GESTURE;
  }
}
