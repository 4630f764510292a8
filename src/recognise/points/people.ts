// From a file's points to Bodies.
import { vec3 } from 'gl-matrix';
import { fitHuman } from './human-fit.js';
import { copyJoint, createBody, type Body } from '../../body/body.js';
import { axisVector, completeAxes, findAxes, observePosture } from './file-axes.js';
import { keepFootDown } from '../../body/ground.js';
import { indexOfLabel } from '../../body/joint-labels.js';
import { JOINT, OPPOSITE_JOINTS } from '../../body/joints.js';
import { MEDIAPIPE, type TrackerLayout } from '../../body/layouts.js';
import { landmarkFinisher } from '../../body/mediapipe.js';
import { createPoints, flatAxes, locatorOf, pointsAt, type Points } from '../../body/points.js';
import type { Recording } from '../../body/recording.js';
import { LIMITS } from '../../limits.js';
import { spread } from '../../math/lists.js';
import { newVec3 } from '../../math/vectors.js';
import type { Context } from './context.js';
import { pictureStretch, refusePixels, stretched } from './picture.js';
import type { FrameSource } from './recording.js';
import { watchSize } from './size-watch.js';
import { describeAxes, LENGTH_UNITS, lengthUnitFor, UNIT_WORDS } from './units.js';

export interface Person {
  readonly id: string;
  readonly points: Points;
  readonly picture?: Body['picture'];
}

/** Image landmarks count from a corner and from the hips, and the camera looks along their z. In metres. */
const BEFORE_CAMERA = newVec3(0, 0, 3);
const point = newVec3();

/** Whether positions are given from the hips, as MediaPipe's world landmarks are. */
function isCentred(layout: TrackerLayout, sample: readonly Points[], size: number): boolean {
  const locate = locatorOf(layout);
  return sample.every((points) => {
    const hips = locate(points, 'hips');
    return hips !== undefined && vec3.length(hips) < 0.02 * size;
  });
}

/** Trackers of pictures give a face's landmarks, and no joint for the head. It is placed as MediaPipe's is. */
function headFinder(layout: TrackerLayout, swapped: boolean): ReturnType<typeof landmarkFinisher> | undefined {
  if (indexOfLabel(layout, 'left_ear') < 0 || pointsAt(layout, 'head')) return undefined;
  const finish = landmarkFinisher(layout, swapped);
  return (body, points) => {
    const face = createBody();
    finish(face, points);
    copyJoint(body.joints[JOINT.head], face.joints[JOINT.head]);
  };
}

/** Settles units, axes and sides from a sample of people. */
function settlePeople(
  layout: TrackerLayout,
  people: readonly Points[],
  { file, choice, sides = 'auto', warn }: Context,
  found: Recording['assumed'],
): ReturnType<FrameSource<Person>['settle']> {
  const stretch = pictureStretch(layout, people);
  const sample = stretch ? people.map((points) => stretched(points, stretch)) : people;
  const size = fitHuman(layout, sample).size || 1;
  const unit = stretch ? undefined : (choice.units?.length ?? lengthUnitFor(size));
  if (!stretch && !choice.axes) refusePixels(file, layout, sample, unit ? size * LENGTH_UNITS[unit] : NaN);
  if (stretch) warn('it holds image landmarks, whose depth is rough; world landmarks give better motion');
  else if (!unit) warn("its lengths are in no usual unit, so the performer was given an adult's size");
  if (sample.every((points) => flatAxes(points) > 0))
    warn('its joints all lie in one plane, so it may hold 2D positions');
  const scale = unit ? LENGTH_UNITS[unit] : 1 / size;

  const posture = observePosture(layout, sample, size);
  const { up, forward, mirrored, doubtful } = findAxes(
    layout,
    stretch ? { ...posture, place: BEFORE_CAMERA } : posture,
  );
  const isOpen = sides === 'auto' && !choice.axes;
  const swapped = sides === 'swapped' || (isOpen && mirrored && layout.swapsSides === true);
  if (isOpen && doubtful) {
    warn('its performer faces away or shows no clear front; if the motion is mirrored, give its axes in a layout file');
  } else if (isOpen && mirrored && !swapped && !stretch) {
    warn('its axes were taken to be left-handed; if instead its left and right are misnamed, give --sides swapped');
  }
  const axes = choice.axes ?? completeAxes(forward, up, mirrored !== swapped);
  const [x, y, z] = [axes.forward, axes.left, axes.up]
    .map((name) => vec3.scale(newVec3(), axisVector(name), scale))
    .map((row) => vec3.multiply(row, row, stretch ?? [1, 1, 1]));
  const targets = layout.joints.map(([, joint]) =>
    !joint ? -1 : swapped ? OPPOSITE_JOINTS[JOINT[joint]] : JOINT[joint],
  );
  const finish = layout.name === MEDIAPIPE.name ? landmarkFinisher(layout, swapped) : headFinder(layout, swapped);
  const centred = isCentred(layout, sample, size);
  const world = createPoints(layout);
  const otherUnit = stretch ? 'image coordinates' : 'unknown';
  return {
    assumed: {
      layout: `${layout.name} (${layout.joints.length} joints)`,
      ...found,
      units: unit ? UNIT_WORDS[unit] : `${otherUnit}, scaled to an adult`,
      axes: describeAxes(axes),
      sides: swapped ? 'swapped' : 'as named',
      ...(centred && { travel: 'none in the file, so the lower foot is kept on the floor' }),
    },
    unusedJoints: layout.joints.filter(([, joint]) => !joint).map(([label]) => label),
    bodyOf({ id, points, picture }) {
      const body = createBody(id);
      if (picture && !swapped) body.picture = picture;
      for (let at = 0; at < points.length; at += 4) {
        vec3.set(point, points[at], points[at + 1], points[at + 2]);
        world[at] = vec3.dot(point, x);
        world[at + 1] = vec3.dot(point, y);
        world[at + 2] = vec3.dot(point, z);
        world[at + 3] = vec3.length(point) * scale > LIMITS.coordinate ? 0 : points[at + 3];
        if (targets[at / 4] < 0 || world[at + 3] === 0) continue;
        const joint = body.joints[targets[at / 4]];
        vec3.set(joint.position, world[at], world[at + 1], world[at + 2]);
        joint.confidence = world[at + 3];
      }
      finish?.(body, world);
      if (centred) keepFootDown(body);
      return body;
    },
  };
}

/** The part of a FrameSource that all files of joint positions share. `found` is added to what was assumed. */
export function peopleIn(
  layout: TrackerLayout,
  context: Context,
  found: Recording['assumed'] = {},
): Pick<FrameSource<Person>, 'tracker' | 'watch' | 'settle'> {
  const pointsIn = (sample: readonly Person[]): Points[] => spread(sample, 32).map(({ points }) => points);
  return {
    tracker: layout.name,
    watch: watchSize(layout, context.file),
    settle: (sample) => settlePeople(layout, pointsIn(sample), context, found),
  };
}
