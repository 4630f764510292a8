// Places in a picture, which can pass for a flat or a stretched human. MediaPipe's image landmarks alone are read: their
// x and y are pixels or shares of the picture's sides, and z is roughly on x's scale.
import { fitHuman } from './human-fit.js';
import { MEDIAPIPE, type TrackerLayout } from '../../body/layouts.js';
import { coordinatesOf, flatAxes, locatorOf, type Points } from '../../body/points.js';
import { InputError } from '../../errors.js';
import { spread } from '../../math/lists.js';
import { median } from '../../math/scalars.js';

/** Factors for x, y and z that give all three the same scale. */
export type Stretch = readonly [number, number, number];

const ASPECTS = [1, 4 / 3, 16 / 9, 3 / 4, 9 / 16];
/** The landmarks' depth is often exaggerated. */
const DEPTHS = [1, 0.7, 0.5, 0.35, 0.25];

const MAY_BE_LANDMARKS = ['named joints', 'part of mediapipe', 'coco-17'];

/** Whether y runs down the body, and z is a depth on either side of the hips. */
function isDeepFromHips(layout: TrackerLayout, sample: readonly Points[]): boolean {
  const locate = locatorOf(layout);
  const isSo = (points: Points): boolean =>
    (locate(points, 'shoulders')?.[1] ?? NaN) < (locate(points, 'hips')?.[1] ?? NaN) &&
    coordinatesOf(points, 2).some((z) => z < 0);
  return sample.filter(isSo).length > sample.length / 2;
}

export function stretched(points: Points, stretch: Stretch): Points {
  return points.map((value, at) => (at % 4 === 3 ? value : value * stretch[at % 4]));
}

/**
 * Undefined for points that are not image landmarks. The picture's shape is not stored, so it comes from the limbs'
 * lengths. A depth in pixels is the file's own and is kept, but to be recognised it may be `flattened`.
 */
export function pictureStretch(
  layout: TrackerLayout,
  sample: readonly Points[],
  { flattened = false } = {},
): Stretch | undefined {
  // Some of the landmarks may be saved under their names, or in COCO's order.
  if (layout.name !== MEDIAPIPE.name && !(MAY_BE_LANDMARKS.includes(layout.name) && isDeepFromHips(layout, sample)))
    return undefined;
  const locate = locatorOf(layout);
  const hips = sample.map((points) => locate(points, 'hips')).filter((place) => place !== undefined);
  const [x, y, z] = [0, 1, 2].map((axis) => median(hips.map((place) => place[axis])));
  // Depth is measured from the hips, and x and y from a corner.
  const inPixels = x > 10 && y > 10;
  if (!(Math.abs(z) < 0.05 * y && (inPixels || (x > 0.03 && x < 1 && y > 0.1 && y < 3)))) return undefined;
  const isDeepInPixels =
    inPixels && sample.some((points) => coordinatesOf(points, 2).some((value) => Math.abs(value) > 10));
  if (isDeepInPixels && !flattened) return [1, 1, 1];

  // Beside pixels, a depth this small is still a share of the width. The performer is taken to stand in the middle.
  const stretches = (inPixels ? [1] : ASPECTS).flatMap((aspect) =>
    DEPTHS.map((depth) => {
      const stretch: Stretch = [aspect, 1, depth * (isDeepInPixels ? 1 : inPixels ? 2 * x : aspect)];
      const { misfit } = fitHuman(
        layout,
        spread(sample, 12).map((points) => stretched(points, stretch)),
      );
      return { stretch, cost: misfit + 0.004 * (Math.abs(Math.log(aspect)) - Math.log(depth)) };
    }),
  );
  return stretches.reduce((best, option) => (option.cost < best.cost ? option : best)).stretch;
}

/** Pixels that come to an adult's size in a usual unit are near enough to the scale of a depth in that unit. */
const ADULT_SIZES = [0.75, 1.3];

export function notIn3d(file: string, what = '2D positions, with no depth'): InputError {
  const remedy = "Export the tracker's 3D positions, which it may call world or camera coordinates.";
  return new InputError({ file, cause: `it holds ${what}`, remedy });
}

const isScore = (points: Points): boolean => coordinatesOf(points, 2).every((value) => value >= 0 && value <= 1);

/** The refusal of x and y in a picture, by what their third number is. */
export const inPicture = (file: string, sample: readonly Points[]): InputError =>
  notIn3d(
    file,
    sample.every(isScore)
      ? '2D positions in a picture, with no depth'
      : 'pixels with a depth, which are not on one scale',
  );

/** Whether x and y count from a corner, with y running down the body. */
function isFromCorner(layout: TrackerLayout, sample: readonly Points[]): boolean {
  const locate = locatorOf(layout);
  const inside = sample.filter((points) => {
    const [hips, shoulders] = [locate(points, 'hips'), locate(points, 'shoulders')];
    if (!hips || !shoulders || !(hips[1] - shoulders[1] > Math.abs(hips[0] - shoulders[0]))) return false;
    return [0, 1].every((axis) => coordinatesOf(points, axis).every((value) => value >= 0));
  });
  return inside.length > sample.length / 2;
}

/** Refuses x and y in a picture beside a third number on another scale. `size` is an adult's share; NaN with no unit. */
export function refusePixels(file: string, layout: TrackerLayout, sample: readonly Points[], size: number): void {
  if (!isFromCorner(layout, sample)) return;
  const isAdult = size > ADULT_SIZES[0] && size < ADULT_SIZES[1];
  if (!isAdult || sample.every(isScore) || sample.every((points) => flatAxes(points) > 0))
    throw inPicture(file, sample);
}
