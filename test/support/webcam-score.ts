// Compares what was tracked with the shots of the film.
import { quat, vec3 } from 'gl-matrix';
import type { Body } from '../../src/body/body.js';
import { FINGERS, JOINT, SIDES } from '../../src/body/joints.js';
import { mean } from '../../src/math/lists.js';
import { angleBetweenRotations, newQuat, relativeRotation } from '../../src/math/rotations.js';
import { DEGREE, quantile } from '../../src/math/scalars.js';
import type { Shot } from './webcam-film.js';

function correlation(a: number[], b: number[]) {
  const covariance = (x: number[], y: number[]) => mean(x.map((value, at) => value * y[at])) - mean(x) * mean(y);
  return covariance(a, b) / Math.sqrt(covariance(a, a) * covariance(b, b));
}

/** In degrees. */
function headError({ joints }: Body, { head }: Shot) {
  const truth = newQuat();
  quat.rotateX(truth, quat.rotateY(truth, quat.rotateZ(truth, truth, head.yaw), head.pitch), head.roll);
  return angleBetweenRotations(truth, joints[JOINT.head].rotation) / DEGREE;
}

/** A finger is closed once its middle bone has turned past a right angle, and a thumb once its tip points across the palm. */
function isClosed({ joints }: Body, side: (typeof SIDES)[number], finger: (typeof FINGERS)[number]) {
  const bone = joints[JOINT[`${side}_${finger}_${finger === 'thumb' ? 3 : 2}`]];
  if (bone.confidence === 0) return undefined;
  const turn = relativeRotation(newQuat(), joints[JOINT[`${side}_wrist`]].rotation, bone.rotation);
  const outward = side === 'left' ? 1 : -1;
  const [forward, left] = vec3.transformQuat([0, 0, 0], [Number(finger === 'thumb'), outward, 0], turn);
  return (finger === 'thumb' ? forward : outward * left) < 0;
}

/** A finger that is not tracked counts as wrong. One that is on its way between open and closed does not count. */
export function scoreTracking(bodies: Body[], shots: Shot[]) {
  const heads = bodies.map((body, at) => headError(body, shots[at]));
  const fingers = bodies.flatMap((body, at) =>
    SIDES.flatMap((side, hand) =>
      FINGERS.flatMap((finger, index) => {
        const curl = shots[at].curls[hand][index];
        return curl > 0.2 && curl < 0.8 ? [] : [Number(isClosed(body, side, finger) === curl > 0.5)];
      }),
    ),
  );
  const wrists = bodies.flatMap(({ joints }, at) =>
    SIDES.map((side, hand) => {
      // Fingers up and palm forward, then turned inward.
      const outward = 1 - 2 * hand;
      const truth = quat.rotateZ(newQuat(), newQuat(), -outward * shots[at].palms);
      quat.rotateZ(truth, quat.rotateY(truth, truth, -Math.PI / 2), (-outward * Math.PI) / 2);
      return angleBetweenRotations(truth, joints[JOINT[`${side}_wrist`]].rotation) / DEGREE;
    }),
  );
  const follows = (name: string, truth = name) =>
    correlation(
      bodies.map(({ expressions }) => expressions.get(name) ?? 0),
      shots.map(({ shapes }) => shapes[truth] ?? 0),
    );
  return { head: mean(heads), worstHeads: quantile(heads, 0.95), wrist: mean(wrists), fingers: mean(fingers), follows };
}
