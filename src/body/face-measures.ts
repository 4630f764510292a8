// From the 478 points of MediaPipe's face mesh to the turn of the head, and to distances that do not change with it.
import { vec3, type quat, type ReadonlyVec3 } from 'gl-matrix';
import { centroid, minus, scaled, unit } from '../math/new-vectors.js';
import { newQuat, rotationFromUpAndLeft, unrotate } from '../math/rotations.js';
import { newVec3, rejectAxis } from '../math/vectors.js';

/** The mesh's points on the performer's left, then their twins on the right. */
const MESH = {
  outerCorner: [[263], [33]],
  innerCorner: [[362], [133]],
  upperLid: [
    [385, 386, 387],
    [158, 159, 160],
  ],
  lowerLid: [
    [380, 374, 373],
    [153, 145, 144],
  ],
  iris: [[473], [468]],
  innerBrow: [
    [336, 285],
    [107, 55],
  ],
  outerBrow: [
    [334, 293, 282, 283],
    [105, 63, 52, 53],
  ],
  mouthCorner: [
    [291, 308],
    [61, 78],
  ],
  /** These lie on the skull, and move with no expression. */
  temple: [
    [356, 454, 389, 263],
    [127, 234, 162, 33],
  ],
} as const;
const MIDLINE = {
  forehead: [10, 109, 338],
  bridge: [168, 6],
  noseBase: [2, 98, 327],
  upperLip: [13, 82, 312],
  lowerLip: [14, 87, 317],
} as const;
/** How far an opening jaw alone lifts the mouth's corners over the middle of the lips, and narrows it, per unit of gap. */
const LIFT_BY_GAP = 0.12;
const NARROWING_BY_GAP = 0.14;

/**
 * In spans of the eyes, from outer corner to outer corner. Brows are heights over the bridge of the nose, and the
 * mouth's corners over the middle of the lips. `gazeLeft`, `gazeUp` and `mouthLeft` are shifts from the middle.
 */
export type FaceMeasures = Record<
  | `${'eye' | 'innerBrow' | 'outerBrow' | 'corner'}${'Left' | 'Right'}`
  | 'gazeLeft'
  | 'gazeUp'
  | 'lipGap'
  | 'mouthWidth'
  | 'mouthLeft',
  number
>;

/** `mesh` is in a Body's axes, at any scale. The chin is not used, as the mesh loses it when the head tilts. */
export function measureFace(mesh: readonly ReadonlyVec3[]): { rotation: quat; measures: FaceMeasures } {
  const between = (to: readonly number[], from: readonly number[]): vec3 =>
    minus(centroid(to.map((index) => mesh[index])), centroid(from.map((index) => mesh[index])));
  const across = unit(between(...MESH.temple));
  const up = rejectAxis(newVec3(), between(MIDLINE.forehead, MIDLINE.noseBase), across);
  const rotation = rotationFromUpAndLeft(newQuat(), up, across);

  const span = vec3.length(between(...MESH.outerCorner));
  const offset = (to: readonly number[], from: readonly number[]): vec3 =>
    scaled(unrotate(newVec3(), between(to, from), rotation), 1 / span);
  const lipGap = offset(MIDLINE.upperLip, MIDLINE.lowerLip)[2];
  const [left, right] = [0, 1].map((side) => ({
    eye: offset(MESH.upperLid[side], MESH.lowerLid[side])[2],
    iris: offset(MESH.iris[side], [...MESH.outerCorner[side], ...MESH.innerCorner[side]]),
    innerBrow: offset(MESH.innerBrow[side], MIDLINE.bridge)[2],
    outerBrow: offset(MESH.outerBrow[side], MIDLINE.bridge)[2],
    corner: offset(MESH.mouthCorner[side], [...MIDLINE.upperLip, ...MIDLINE.lowerLip])[2] - LIFT_BY_GAP * lipGap,
  }));
  const measures = {
    eyeLeft: left.eye,
    eyeRight: right.eye,
    innerBrowLeft: left.innerBrow,
    innerBrowRight: right.innerBrow,
    outerBrowLeft: left.outerBrow,
    outerBrowRight: right.outerBrow,
    cornerLeft: left.corner,
    cornerRight: right.corner,
    gazeLeft: (left.iris[1] + right.iris[1]) / 2,
    gazeUp: (left.iris[2] + right.iris[2]) / 2,
    lipGap,
    mouthWidth: offset(...MESH.mouthCorner)[1] + NARROWING_BY_GAP * lipGap,
    mouthLeft: offset(MESH.mouthCorner.flat(), MIDLINE.noseBase)[1],
  };
  return { rotation, measures };
}
