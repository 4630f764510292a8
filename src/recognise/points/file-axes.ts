// Works out from a performer's shape how a file's axes lie.
import { vec3, type ReadonlyVec3 } from 'gl-matrix';
import { clamp, median } from '../../math/scalars.js';
import { directionBetween, newVec3 } from '../../math/vectors.js';
import { indexOfLabel } from '../../body/joint-labels.js';
import { SIDES } from '../../body/joints.js';
import type { TrackerLayout } from '../../body/layouts.js';
import { locatorOf, middleOf, type Points } from '../../body/points.js';

export const AXIS_NAMES = ['x', 'y', 'z', '-x', '-y', '-z'] as const;
export type AxisName = (typeof AXIS_NAMES)[number];

/** The file's axes that become the world's x, y and z. They may be left-handed. */
export type FileAxes = Readonly<Record<'forward' | 'left' | 'up', AxisName>>;

export function axisVector(name: AxisName): vec3 {
  const index = AXIS_NAMES.indexOf(name);
  const vector = newVec3();
  vector[index % 3] = index < 3 ? 1 : -1;
  return vector;
}

export function nearestAxis(direction: ReadonlyVec3, across?: AxisName): AxisName {
  const along = (name: AxisName): number => vec3.dot(axisVector(name), direction);
  return AXIS_NAMES.filter((name) => name.at(-1) !== across?.at(-1)).reduce((a, b) => (along(b) > along(a) ? b : a));
}

export interface Posture {
  /** The mean direction from the feet to the head, and that in which the chest faces if the axes are right-handed. */
  readonly up: ReadonlyVec3;
  readonly facing: ReadonlyVec3;
  /** The usual place of the shoulders, in metres. */
  readonly place: ReadonlyVec3;
  /**
   * Positive where the knees, toes and hands lie on the side of `facing`, and negative where they lie behind it:
   * then either the axes are left-handed or the sides are misnamed.
   */
  readonly agreement: number;
  /** The same for the nose, which leaves no doubt; 0 without a face. */
  readonly faceAgreement: number;
}

/** `size` is the performer's, as `fitHuman` gives it. */
export function observePosture(layout: TrackerLayout, sample: readonly Points[], size: number): Posture {
  const locate = locatorOf(layout);
  const [up, facing, left, spine, front, step] = Array.from({ length: 6 }, () => newVec3());
  const places: vec3[] = [];
  const [nose, ...ears] = ['nose', 'left_ear', 'right_ear'].map((label) => indexOfLabel(layout, label));
  let [agreement, faceAgreement] = [0, 0];
  const ahead = (from?: vec3, to?: vec3): number =>
    from && to ? clamp(vec3.dot(vec3.subtract(step, to, from), front) / size / 0.1, -1, 1) : 0;
  for (const points of sample) {
    const [shoulders, hips, head] = (['shoulders', 'hips', 'head'] as const).map((place) => locate(points, place));
    const [leftShoulder, rightShoulder] = SIDES.map((side) => locate(points, `${side}_shoulder`));
    if (!shoulders || !leftShoulder || !rightShoulder) continue;
    places.push(shoulders);
    directionBetween(spine, hips ?? shoulders, hips ? shoulders : (head ?? shoulders));
    vec3.cross(front, directionBetween(left, rightShoulder, leftShoulder), spine);
    vec3.add(facing, facing, front);
    vec3.add(up, up, spine);
    const [tip, between] = [newVec3(), newVec3()];
    if (middleOf(tip, points, [nose, nose]) && middleOf(between, points, [ears[0], ears[1]]))
      faceAgreement += ahead(between, tip);
    for (const side of SIDES) {
      const [hip, knee, ankle, toe, shoulder, elbow, wrist] = (
        ['hip', 'knee', 'ankle', 'toe', 'shoulder', 'elbow', 'wrist'] as const
      ).map((joint) => locate(points, `${side}_${joint}`));
      if (hip && ankle) {
        vec3.scaleAndAdd(up, up, directionBetween(step, ankle, hip), 0.4);
        agreement += ahead(vec3.lerp(newVec3(), hip, ankle, 0.5), knee);
      }
      agreement += ahead(ankle, toe) + (ahead(elbow, wrist) + ahead(shoulder, wrist)) / 4;
    }
  }
  const [x, y, z] = [0, 1, 2].map((axis) => median(places.map((place) => place[axis])) / size || 0);
  return {
    up: vec3.normalize(up, up),
    facing: vec3.normalize(facing, facing),
    place: newVec3(x, y, z),
    agreement: agreement / (2 * places.length || 1),
    faceAgreement: faceAgreement / (places.length || 1),
  };
}

/** The nose is then on average 3 cm ahead of the ears, or behind them. */
const CLEAR_FACE = 0.3;

function upAxisOf(layout: TrackerLayout, { up, place }: Posture): AxisName {
  const nearest = nearestAxis(up);
  // Depth along z shows a camera's own axes, so a body that lies along x or z there is lying down.
  const isDepth = place[2] > (nearest === 'z' ? 2 : 1) && place[2] > 1.5 * Math.abs(place[0]);
  if (nearest.endsWith('y') ? vec3.length(up) > 0 : !isDepth && layout.name !== 'mediapipe') return nearest;
  return (Math.abs(up[1]) > 0.4 ? up[1] < 0 : layout.yDown) ? '-y' : 'y';
}

/**
 * `mirrored` says that with right-handed axes the performer would be their own mirror image. Where their limbs leave
 * that open, they are taken to face the sensor, which is at the origin. `doubtful` says that they may be even so.
 */
export function findAxes(
  layout: TrackerLayout,
  posture: Posture,
): { up: AxisName; forward: AxisName; mirrored: boolean; doubtful: boolean } {
  const up = upAxisOf(layout, posture);
  const toSensor = vec3.negate(newVec3(), posture.place);
  toSensor[AXIS_NAMES.indexOf(up) % 3] = 0;
  const hasSensor = vec3.length(toSensor) > 0.7 && (up.endsWith('y') || layout.swapsSides === true);
  const facesSensor = hasSensor ? vec3.dot(posture.facing, vec3.normalize(toSensor, toSensor)) : 0;
  // A depth camera can put badly seen legs on backwards, so they do not outweigh facing it.
  const showsFace = Math.abs(posture.faceAgreement) > CLEAR_FACE;
  const evidence = showsFace ? posture.faceAgreement : posture.agreement + (facesSensor > 0 ? 2 : 0.7) * facesSensor;
  const mirrored = evidence < -0.1;
  const isCamera = hasSensor && up.endsWith('y') && nearestAxis(toSensor) === '-z';
  const forward = isCamera ? '-z' : nearestAxis(vec3.scale(newVec3(), posture.facing, mirrored ? -1 : 1), up);
  return {
    up,
    forward,
    mirrored,
    doubtful: !mirrored && !showsFace && (evidence < 0.1 || (isCamera && facesSensor < -0.3)),
  };
}

export function completeAxes(forward: AxisName, up: AxisName, leftHanded: boolean): FileAxes {
  const left = vec3.cross(newVec3(), axisVector(up), axisVector(forward));
  return { forward, left: nearestAxis(vec3.scale(left, left, leftHanded ? -1 : 1)), up };
}
