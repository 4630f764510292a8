import type { Body } from '../body/body.js';
import { JOINT } from '../body/joints.js';

/** A tracker only infers a joint of this confidence or less. */
const INFERRED = 0.5;
/** Seconds for which both legs are only inferred before they count as hidden, or one is seen before they are back. */
const [HIDING, RETURN] = [0.6, 0.2];
const KNEES = [JOINT.left_knee, JOINT.right_knee];

/** Below its picture or behind a desk, a tracker goes on guessing legs, and they may do the splits. This drops them. */
export class HiddenLegs {
  private areHidden: boolean | undefined;
  /** Seconds for which the tracker has said otherwise. */
  private doubted = 0;

  apply({ joints }: Body, step: number): void {
    const areGuessed = KNEES.every(
      (knee) => Math.max(joints[knee].confidence, joints[knee + 1].confidence) <= INFERRED,
    );
    // Some trackers give every joint a low confidence.
    const seemHidden = areGuessed && (this.areHidden || joints[JOINT.left_shoulder].confidence > INFERRED);
    this.doubted = seemHidden === (this.areHidden ??= seemHidden) ? 0 : this.doubted + step;
    if (this.doubted > (seemHidden ? HIDING : RETURN)) [this.areHidden, this.doubted] = [seemHidden, 0];
    for (const knee of this.areHidden ? KNEES : []) for (let at = knee; at <= knee + 2; at++) joints[at].confidence = 0;
  }

  reset(): void {
    this.areHidden = undefined;
  }
}
