// Places in a picture, which can pass for a flat or a stretched human.
import type { TrackerLayout } from '../../body/layouts.js';
import { coordinatesOf, flatAxes, locatorOf, type Points } from '../../body/points.js';
import { InputError } from '../../errors.js';

/** Pixels that come to an adult's size in a usual unit are near enough to the scale of a depth in that unit. */
const ADULT_SIZES = [0.75, 1.3];

export function notIn3d(file: string, what = '2D positions, with no depth'): InputError {
  const remedy = "Export the tracker's 3D positions, which it may call world or camera coordinates.";
  return new InputError({ file, cause: `it holds ${what}`, remedy });
}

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
  const isScore = (points: Points): boolean => coordinatesOf(points, 2).every((value) => value >= 0 && value <= 1);
  if (sample.every(isScore)) throw notIn3d(file, '2D positions in a picture, with no depth');
  if (!(size > ADULT_SIZES[0] && size < ADULT_SIZES[1]) || sample.every((points) => flatAxes(points) > 0))
    throw notIn3d(file, 'pixels with a depth, which are not on one scale');
}
