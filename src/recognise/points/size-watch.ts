// Notices a file whose unit of length changes on the way, as when two exports were joined.
import { fitHuman, isHuman } from './human-fit.js';
import { MEDIAPIPE, type TrackerLayout } from '../../body/layouts.js';
import type { Points } from '../../body/points.js';
import { InputError } from '../../errors.js';

/** The frames that are compared on each side of a jump. Fewer could be a tracker's slip. */
const RUN = 5;
/** The nearest two units are inches and centimetres. In a picture, a cut to another shot changes the size as much. */
const LEAST_FACTOR = 2.2;
const LEAST_FACTOR_IN_PICTURES = 8;

/** The refusal, if the two are the same kind of human in different units. */
export function changeOfUnit(
  layout: TrackerLayout,
  [before, after]: readonly (readonly Points[])[],
  where: { file: string; place?: string },
): InputError | undefined {
  const ratio = fitHuman(layout, after).size / fitHuman(layout, before).size;
  const factor = Math.max(ratio, 1 / ratio);
  const least = layout.name === MEDIAPIPE.name ? LEAST_FACTOR_IN_PICTURES : LEAST_FACTOR;
  if (!(factor > least && isHuman(layout, before) && isHuman(layout, after))) return undefined;
  const change = `${Number(factor.toPrecision(2))} times as ${ratio > 1 ? 'large' : 'small'}`;
  return new InputError({
    ...where,
    cause: `its unit of length changes: the performer becomes ${change}`,
    remedy: 'Split the file where that happens, or convert it to one unit.',
  });
}

/** How far the seen joints lie from the first of them. It is cheap enough to take in every frame. */
function extentOf(points: Points): number {
  let [first, most] = [-1, 0];
  for (let at = 0; at < points.length; at += 4) {
    if (points[at + 3] === 0) continue;
    if (first < 0) first = at;
    let square = 0;
    for (let axis = 0; axis < 3; axis++) square += (points[at + axis] - points[first + axis]) ** 2;
    most = Math.max(most, square);
  }
  return Math.sqrt(most);
}

/** Takes a person from each frame in turn, with the frame's number, and throws once the unit has changed. */
export function watchSize(layout: TrackerLayout, file: string): (person: { points: Points }, frame: number) => void {
  const recent: { points: Points; frame: number; extent: number }[] = [];
  return ({ points }, frame) => {
    if (recent.push({ points, frame, extent: extentOf(points) }) > 2 * RUN) recent.shift();
    if (recent.length < 2 * RUN) return;
    const ratio = recent[RUN].extent / recent[RUN - 1].extent;
    if (Math.max(ratio, 1 / ratio) < 0.9 * LEAST_FACTOR) return;
    const runs = [recent.slice(0, RUN), recent.slice(RUN)].map((run) => run.map((each) => each.points));
    const error = changeOfUnit(layout, runs, { file, place: `frame ${recent[RUN].frame}` });
    if (error) throw error;
  };
}
