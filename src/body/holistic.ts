// A whole performer from what MediaPipe finds in a picture: body, face and hands.
import { mean } from '../math/lists.js';
import type { Frame } from './body.js';
import { FaceTracker } from './face-tracker.js';
import { HandTracker } from './hand-tracker.js';
import { shapeOf } from './holistic-points.js';
import { indexOfLabel } from './joint-labels.js';
import { SIDES, type Side } from './joints.js';
import { MEDIAPIPE } from './layouts.js';
import { bodyFromLandmarks, type Landmark } from './mediapipe.js';

type Hands = Partial<Record<Side, readonly Landmark[]>>;

/** The landmarks of one unmirrored picture. Sides are the performer's own. */
export interface Sighting {
  /** The picture's width over its height. */
  readonly aspect: number;
  /** The body's 33, in metres and in the picture. */
  readonly world: readonly Landmark[];
  readonly image: readonly Landmark[];
  readonly face?: readonly Landmark[];
  readonly hands: Hands;
}

/** The hand model gives hands flatter than they are. */
const HAND_DEPTH_GAIN = 1.4;
/** How sure an arm is whose hand is seen, though its elbow be out of the picture, as a seated performer's is. */
const ARM_VISIBILITY = 0.7;
/** Two hands whose points lie closer than this many palms are one hand, found twice. */
const SAME_HAND = 0.25;

const landmarkOf = (side: Side, joint: string): number => indexOfLabel(MEDIAPIPE, `${side}_${joint}`);

/** The model looks for a hidden hand where the body's wrist is, and may find the other. It goes to the surer wrist. */
function distinctHands({ hands, image, aspect }: Sighting): Hands {
  const { left, right } = hands;
  if (!left || !right) return hands;
  const distance = (a: Landmark, b: Landmark): number => Math.hypot(aspect * (a.x - b.x), a.y - b.y);
  const [wrist, knuckle] = [left[0], left[9]];
  if (mean(left.map((point, at) => distance(point, right[at]))) > SAME_HAND * distance(wrist, knuckle)) return hands;
  const [onLeft, onRight] = SIDES.map((side) => image[landmarkOf(side, 'wrist')].visibility ?? 0);
  return onLeft > onRight ? { left } : { right };
}

/**
 * Turns the sightings of one camera or video into frames, in order.
 *
 * @example
 * const tracker = new HolisticTracker();
 * const frame = tracker.frameOf(await findLandmarks(picture), time);
 */
export class HolisticTracker {
  readonly face = new FaceTracker();
  private readonly hands = SIDES.map((side) => new HandTracker(side));
  private time = -Infinity;

  /** With no sighting, no one is in view. `time` is in seconds. */
  frameOf(sighting: Sighting | undefined, time: number): Frame {
    const frame = { time, bodies: [], tracker: MEDIAPIPE.name };
    if (!sighting) return frame;
    const step = time - this.time;
    this.time = time;
    const { aspect, face } = sighting;
    const [world, image] = [[...sighting.world], [...sighting.image]];
    const hands = distinctHands(sighting);
    for (const hand of this.hands) {
      const seen = hands[hand.side];
      hand.see(seen && shapeOf(seen, aspect, HAND_DEPTH_GAIN).points, step);
      if (!hand.isPresent) continue;
      const arm = ['shoulder', 'elbow', 'wrist'].map((joint) => landmarkOf(hand.side, joint));
      for (const index of arm) {
        const visibility = Math.max(image[index].visibility ?? 1, ARM_VISIBILITY);
        for (const points of [world, image]) points[index] = { ...points[index], visibility };
      }
      // The hand model places the wrist better than the body's does.
      if (seen) image[arm[2]] = { ...image[arm[2]], x: seen[0].x, y: seen[0].y };
    }
    const body = bodyFromLandmarks(world, { image, aspect });
    this.face.update(body, face && shapeOf(face, aspect), step);
    for (const hand of this.hands) hand.addTo(body);
    return { ...frame, bodies: [body] };
  }
}
