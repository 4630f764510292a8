// MediaPipe's image landmarks: x and y are shares of the picture's width and height, and z is roughly on x's scale.
import { judgeAnatomy } from '../../body/anatomy.js';
import { MEDIAPIPE, type TrackerLayout } from '../../body/layouts.js';
import { locatorOf, type Points } from '../../body/points.js';

/** Factors for x, y and z that give all three the same scale. */
export type Stretch = readonly [number, number, number];

const ASPECTS = [1, 4 / 3, 16 / 9, 3 / 4, 9 / 16];
/** The landmarks' depth is often exaggerated. */
const DEPTHS = [1, 0.7, 0.5, 0.35, 0.25];

export function stretched(points: Points, stretch: Stretch): Points {
  return points.map((value, at) => (at % 4 === 3 ? value : value * stretch[at % 4]));
}

/** Undefined for points that are not image landmarks. The picture's shape is not stored, so it comes from anatomy. */
export function pictureStretch(layout: TrackerLayout, sample: readonly Points[]): Stretch | undefined {
  if (layout.name !== MEDIAPIPE.name) return undefined;
  const locate = locatorOf(layout);
  const inPicture = sample.filter((points) => {
    const hips = locate(points, 'hips');
    return hips && hips[0] > 0.03 && hips[0] < 1 && hips[1] > 0.1 && hips[1] < 3 && Math.abs(hips[2]) < 0.03;
  });
  if (inPicture.length <= sample.length / 2) return undefined;
  const options = ASPECTS.flatMap((aspect) =>
    DEPTHS.map((depth) => {
      const stretch: Stretch = [aspect, 1, aspect * depth];
      const { misfit } = judgeAnatomy(
        layout,
        sample.map((points) => stretched(points, stretch)),
      );
      return { stretch, cost: misfit + 0.004 * (Math.abs(Math.log(aspect)) - Math.log(depth)) };
    }),
  );
  return options.reduce((best, option) => (option.cost < best.cost ? option : best)).stretch;
}
