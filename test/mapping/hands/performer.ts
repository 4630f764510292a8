import { vec3 } from 'gl-matrix';
import { poseFigure } from '../../../src/body/figure.js';
import { FINGERS, JOINT, type Side } from '../../../src/body/joints.js';

/** In metres from the wrist: along the fingers, out of the palm, toward the thumb. */
function fingerAt(finger: number, bend: number) {
  const points = [[0.09, 0, 0.045 - 0.02 * finger]];
  [0.04, 0.025, 0.021].forEach((length, bone) => {
    const [x, y, z] = points[bone];
    // The last bone goes straight on, as it is taken to where a source has no rotations.
    const angle = bend * Math.min(bone + 1, 2);
    points.push([x + length * Math.cos(angle), y + length * Math.sin(angle), z]);
  });
  return points;
}

/** Someone in T-pose, with each of one hand's four fingers bent by an angle, and the thumb out or on a fingertip. */
export function showingHand(side: Side, bends: number[], pinched?: number) {
  const body = poseFigure();
  const fingers = bends.map((bend, at) => fingerAt(at + 1, bend));
  const [base, tip] = [[0.03, 0.015, 0.025], pinched === undefined ? [0.09, 0.015, 0.11] : fingers[pinched - 1][3]];
  const thumb = [0, 0.4, 0.724].map((share) => vec3.lerp([0, 0, 0], base, tip, share));
  [thumb, ...fingers].forEach((points, finger) =>
    ([1, 2, 3] as const).forEach((bone) => {
      const [along, out, thumbward] = points[bone - 1];
      const joint = body.joints[JOINT[`${side}_${FINGERS[finger]}_${bone}`]];
      vec3.add(joint.position, body.joints[JOINT[`${side}_wrist`]].position, [
        thumbward,
        side === 'left' ? along : -along,
        -out,
      ]);
      joint.confidence = 1;
    }),
  );
  return body;
}
