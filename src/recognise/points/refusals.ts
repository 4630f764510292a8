// Why numbers make no human, where that can be told.
import { JOINT, JOINT_NAMES, JOINT_PARENTS } from '../../body/joints.js';
import type { TrackerLayout } from '../../body/layouts.js';
import { coordinatesOf, type Points } from '../../body/points.js';
import { wordsOf } from '../../body/vocabulary.js';
import { InputError } from '../../errors.js';
import { fitHuman, GUESS_LIMIT, isHuman } from './human-fit.js';
import { inPicture } from './picture.js';
import { lengthUnitFor } from './units.js';

/** The refusal of numbers of which no reading, or more than one, makes a human. */
export class NotHuman extends InputError {}

export function nobodyTracked(file: string): InputError {
  const cause = 'nobody is tracked in it: every frame is empty or all zeros';
  return new InputError({ file, cause, remedy: 'Record it again with the performer in view.' });
}

/** Bony landmarks, and the names of the Plug-in Gait and Helen Hayes sets. */
const MARKER =
  /^([lr]?([ap]sis?|sacr\w*|acrom\w*|[fb]hd|wr[ab]|troc\w*|\w*(epi)?condyle|mall\w*|mt[15])|c7|t10|strn|lat|med|lateral|medial)$/;

/** Markers lie on the skin, so even those that are named after joints are not at them. Joint centres may stand beside them. */
export function refuseMarkers(file: string, labels: readonly string[]): void {
  const markers = labels.filter((label) =>
    wordsOf(label.replace(/\d/g, ''))
      .concat(label.toLowerCase())
      .some((word) => MARKER.test(word)),
  );
  if (markers.length < 3 || labels.filter((label) => /hip|up(per)?.?leg/i.test(label)).length >= 2) return;
  throw new InputError({
    file,
    cause: `it holds markers on the skin, such as ${markers.slice(0, 3).join(', ')}, and not the joints' centres`,
    remedy:
      'Fit a skeleton to them in the capture program or in OpenSim, and export that as BVH or as joint positions.',
  });
}

/** The cosine within which an offset lies along one of its parent's axes. */
const ALONG_AXIS = 0.995;

/** In their parents' frames most bones lie along an axis: the trunk's along one, and the arms' along another. */
function isLocalOffsets(points: Points): boolean {
  const byAxis = [new Set<number>(), new Set<number>(), new Set<number>()];
  for (let at = 0; at < points.length; at += 4) {
    const parts = [...points.subarray(at, at + 3)].map(Math.abs);
    const longest = Math.max(...parts);
    if (longest > ALONG_AXIS * Math.hypot(...parts)) byAxis[parts.indexOf(longest)].add(longest);
  }
  const counts = byAxis.map(({ size }) => size).sort((a, b) => b - a);
  return counts[1] >= 3 && counts[2] <= 2 && counts[0] + counts[1] > (0.5 * points.length) / 4;
}

/** Each joint as its own point plus those of all the joints above it. */
function summed(layout: TrackerLayout, sample: readonly Points[]): Points[] {
  const indices = JOINT_NAMES.map((name) => layout.joints.findIndex(([, joint]) => joint === name));
  return sample.map((points) =>
    points.map((value, at) => {
      const name = layout.joints[at >> 2][1];
      if (!name || at % 4 === 3) return value;
      for (let above = JOINT_PARENTS[JOINT[name]]; above >= 0; above = JOINT_PARENTS[above])
        if (indices[above] >= 0) value += points[4 * indices[above] + (at % 4)];
      return value;
    }),
  );
}

/** The refusal, if the points are a human in a form that is not read. */
export function explainPoints(file: string, layout: TrackerLayout, sample: readonly Points[]): InputError | undefined {
  if (sample.length === 0) return undefined;
  const isInPicture = sample.every((points) =>
    [0, 1].every((axis) => coordinatesOf(points, axis).every((value) => value >= 0)),
  );
  const flat = (points: Points): Points => points.map((value, at) => (at % 4 === 2 ? 0 : value));
  if (isInPicture && isHuman(layout, sample.map(flat))) return inPicture(file, sample);
  // Positions far from the origin sum to a giant whose bones are all alike.
  const { misfit, size } = fitHuman(layout, summed(layout, sample));
  if (!sample.every(isLocalOffsets) && !(misfit <= GUESS_LIMIT / 2 && lengthUnitFor(size))) return undefined;
  return new InputError({
    file,
    cause: "it holds each joint's offset from its parent, and not its position",
    remedy: 'Export positions from one origin, or the offsets and rotations together as BVH.',
  });
}
