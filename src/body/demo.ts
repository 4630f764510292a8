// A synthetic performance: key postures for the upper body, and footsteps that the legs reach for.
import { quat, vec3 } from 'gl-matrix';
import { fromEuler } from '../math/euler.js';
import { newQuat, relativeRotation, rotationFromUpAndLeft } from '../math/rotations.js';
import { clamp, DEGREE, lerp, smoothstep } from '../math/scalars.js';
import { FORWARD, LEFT, newVec3, UP } from '../math/vectors.js';
import type { Body, Frame } from './body.js';
import { DEMO_DURATION, FOOTSTEPS, MOVES, STANDING, type Arm, type Stance } from './demo-score.js';
import { ANKLE_HEIGHT, FIGURE_OFFSETS, poseFigure, type Posture } from './figure.js';
import { JOINT, SIDES, type Side } from './joints.js';
import type { Recording } from './recording.js';

const RATE = 60;
/** Seconds over which one move gives way to the next. */
const TRANSITION = 0.7;
const THIGH = vec3.length(FIGURE_OFFSETS[JOINT.left_knee]);
const SHIN = vec3.length(FIGURE_OFFSETS[JOINT.left_ankle]);

const yawPitchRoll = (yaw: number, pitch: number, roll: number): quat =>
  fromEuler(newQuat(), [yaw * DEGREE, pitch * DEGREE, roll * DEGREE], [UP, LEFT, FORWARD]);

function stanceAt(time: number): Stance {
  return MOVES.reduce<Stance>((before, [start, move]) => {
    const share = smoothstep(start, start + TRANSITION, time);
    if (share === 0) return before;
    const after = { ...STANDING, ...move(time - start) };
    const mix = (key: 'lean' | 'sway' | 'twist' | 'nod' | 'crouch'): number => lerp(before[key], after[key], share);
    const mixArm = (side: Side): Arm =>
      before[side].map((angle, index) => lerp(angle, after[side][index], share)) as Arm;
    return {
      lean: mix('lean'),
      sway: mix('sway'),
      twist: mix('twist'),
      nod: mix('nod'),
      crouch: mix('crouch'),
      left: mixArm('left'),
      right: mixArm('right'),
    };
  }, STANDING);
}

function footAt(side: Side, time: number): { ankle: vec3; yaw: number } {
  const ankle = newVec3(0, side === 'left' ? 0.12 : -0.12, ANKLE_HEIGHT);
  let yaw = 0;
  for (const step of FOOTSTEPS) {
    if (step.side !== side) continue;
    const share = smoothstep(step.start, step.start + step.length, time);
    const arc = Math.sin(Math.PI * share);
    vec3.lerp(ankle, ankle, [step.x, step.y, ANKLE_HEIGHT], share);
    vec3.scaleAndAdd(ankle, ankle, step.swing, arc);
    yaw = lerp(yaw, step.yaw, share);
  }
  return { ankle, yaw };
}

function reachWithLeg(
  posture: Posture,
  side: Side,
  pelvis: vec3,
  hips: quat,
  foot: { ankle: vec3; yaw: number },
): void {
  const hip = vec3.transformQuat(newVec3(), FIGURE_OFFSETS[JOINT[`${side}_hip`]], hips);
  const upward = vec3.subtract(hip, vec3.add(hip, hip, pelvis), foot.ankle);
  const length = vec3.length(upward);
  const cornerOpposite = (far: number, a: number, b: number): number =>
    Math.acos(clamp((a * a + b * b - far * far) / (2 * a * b), -1, 1));
  const heading = yawPitchRoll(foot.yaw, 0, 0);
  const thigh = rotationFromUpAndLeft(newQuat(), upward, vec3.transformQuat(newVec3(), LEFT, heading));
  quat.rotateY(thigh, thigh, -cornerOpposite(SHIN, THIGH, length));
  const knee = quat.setAxisAngle(newQuat(), LEFT, Math.PI - cornerOpposite(length, THIGH, SHIN));
  posture[`${side}_hip`] = relativeRotation(newQuat(), hips, thigh);
  posture[`${side}_knee`] = knee;
  posture[`${side}_ankle`] = relativeRotation(newQuat(), quat.multiply(newQuat(), thigh, knee), heading);
}

/** The demo's performer at a time in seconds. It ends as it begins, standing at ease at the origin. */
export function demoBody(time: number): Body {
  const stance = stanceAt(time);
  const feet = { left: footAt('left', time), right: footAt('right', time) };
  // The weight moves over the foot that stays down.
  const onLeft = 0.5 + 0.42 * Math.tanh(9 * (feet.right.ankle[2] - feet.left.ankle[2]));
  const pelvis = vec3.lerp(newVec3(), feet.right.ankle, feet.left.ankle, onLeft);
  const stride = vec3.distance(feet.left.ankle, feet.right.ankle);
  pelvis[2] = ANKLE_HEIGHT + (THIGH + SHIN) * 0.9995 - stance.crouch - 0.13 * Math.max(0, stride - 0.24) ** 1.5;
  const hips = yawPitchRoll((feet.left.yaw + feet.right.yaw) / 2, stance.lean * 0.5, 0);
  pelvis[0] -= 0.003 * stance.lean;

  const spine = yawPitchRoll(stance.twist / 2, stance.lean / 4, -stance.sway / 2);
  const nod = yawPitchRoll(stance.twist / 3, stance.nod / 2, -stance.sway / 4);
  const posture: Posture = { pelvis: hips, torso: spine, chest: spine, neck: nod, head: nod };
  for (const side of SIDES) {
    const outward = side === 'left' ? DEGREE : -DEGREE;
    const [raise, forward, roll, elbow] = stance[side];
    const angles = newVec3(-forward * outward, (raise - 90) * outward, -roll * DEGREE);
    posture[`${side}_shoulder`] = fromEuler(newQuat(), angles, [UP, FORWARD, LEFT]);
    posture[`${side}_elbow`] = quat.setAxisAngle(newQuat(), UP, -elbow * outward);
    reachWithLeg(posture, side, pelvis, hips, feet[side]);
  }
  return poseFigure(posture, pelvis);
}

export function demoRecording(): Recording {
  const frameCount = DEMO_DURATION * RATE + 1;
  return {
    name: 'demo',
    format: 'synthetic demo',
    kind: 'clip',
    frameCount,
    duration: DEMO_DURATION,
    assumed: {},
    unusedJoints: [],
    warnings: [],
    async *frames(from = 0): AsyncGenerator<Frame> {
      for (let index = Math.max(0, Math.ceil(from * RATE - 1e-6)); index < frameCount; index++) {
        yield { time: index / RATE, bodies: [demoBody(index / RATE)] };
      }
    },
  };
}
