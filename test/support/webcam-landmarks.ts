// A drawn face and hand, under MediaPipe's numbers. Metres, in a Body's axes.
import { quat, vec3 } from 'gl-matrix';
import { AT_EASE, poseFigure } from '../../src/body/figure.js';
import { IDENTITY } from '../../src/math/rotations.js';
import { inPicture, worldLandmarks } from './tracker-files.js';

export const ASPECT = 4 / 3;

/** `lids` are the gaps of the left and right eye, and `mouth` is half its width. */
export function facePoints({
  lids = [0.01, 0.01],
  brow = 0.02,
  lips = 0,
  mouth = 0.023,
  corners = 0,
  iris = [0, 0],
} = {}) {
  const points = Array.from({ length: 478 }, () => [0, 0, 0]);
  const put = (indices, ...place) => indices.forEach((index) => (points[index] = place));
  put([10, 109, 338], 0, 0, 0.055);
  put([2, 98, 327], 0, 0, -0.045);
  put([13, 82, 312], 0, 0, -0.065);
  put([14, 87, 317], 0, 0, -0.065 - lips);
  const sides = [
    [
      [263],
      [362],
      [385, 386, 387],
      [380, 374, 373],
      [473],
      [336, 285],
      [334, 293, 282, 283],
      [291, 308],
      [356, 454, 389],
    ],
    [[33], [133], [158, 159, 160], [153, 145, 144], [468], [107, 55], [105, 63, 52, 53], [61, 78], [127, 234, 162]],
  ];
  sides.forEach(([outer, inner, upper, lower, pupil, innerBrow, outerBrow, corner, temple], side) => {
    const out = 1 - 2 * side;
    put(outer, -0.015, out * 0.045, 0);
    put(inner, -0.01, out * 0.017, 0);
    put(upper, -0.008, out * 0.031, lids[side] - 0.003);
    put(lower, -0.008, out * 0.031, -0.003);
    put(pupil, -0.008, out * 0.031 + iris[0], 0.001 + iris[1]);
    put(innerBrow, 0, out * 0.012, brow);
    put(outerBrow, -0.005, out * 0.04, brow);
    put(corner, -0.01, out * mouth, -0.065 - 0.38 * lips + corners);
    put(temple, -0.07, out * 0.075, 0);
  });
  return points;
}

/** A hand in T-pose, with each finger's three joints bent by `bends` radians. The thumb bends across the palm. */
export function handPoints(side: 'left' | 'right', bends = Array.from({ length: 5 }, () => [0, 0, 0])) {
  const out = side === 'left' ? 1 : -1;
  const knuckles = [
    [0.02, 0.02],
    [0.022, 0.09],
    [0, 0.09],
    [-0.02, 0.09],
    [-0.04, 0.09],
  ];
  const fingers = knuckles.flatMap(([x, y], finger) => {
    const joints = [[x, out * y, 0]];
    let angle = 0;
    for (const bend of bends[finger]) {
      angle += bend;
      const along =
        finger === 0
          ? [Math.cos(angle + Math.PI / 4), out * Math.sin(angle + Math.PI / 4), 0]
          : [0, out * Math.cos(angle), -Math.sin(angle)];
      joints.push(vec3.scaleAndAdd([], joints.at(-1), along, 0.03));
    }
    return joints;
  });
  return [[0, 0, 0], ...fingers];
}

export const turned = (points, rotation: quat) => points.map((point) => vec3.transformQuat([], point, rotation));

/** The points as landmarks, about the middle of the picture unless `x` says otherwise. */
export function landmarksOf(points, rotation = IDENTITY, x = 0.5) {
  const placed = turned(points, rotation);
  const middle = placed.reduce((sum, point) => vec3.scaleAndAdd(sum, sum, point, 1 / placed.length), [0, 0, 0]);
  return placed
    .map((point) => vec3.subtract([], point, middle))
    .map(([forward, left, up]) => ({ x: x + left, y: 0.5 - up * ASPECT, z: -forward }));
}

/** Someone at ease. `visibility` is given each body landmark's number. */
export function sightingOf(parts = {}, visibility = (_index: number) => 1) {
  const body = poseFigure(AT_EASE);
  const seen = (landmarks) => landmarks.map((landmark, index) => ({ ...landmark, visibility: visibility(index) }));
  return {
    aspect: ASPECT,
    world: seen(worldLandmarks(body)),
    image: seen(inPicture(body, ASPECT)),
    hands: {},
    ...parts,
  };
}
