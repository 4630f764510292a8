import { vec3 } from 'gl-matrix';
import type { Body } from '../../src/body/body.js';
import { poseFigure, type Posture } from '../../src/body/figure.js';
import { JOINT } from '../../src/body/joints.js';
import { InputError } from '../../src/errors.js';
import { animatorOf } from './animating.js';
import type { HumanoidSection } from '../../src/mapping/humanoid/schema.js';
import { planMapping } from '../../src/mapping/plan.js';
import { angleBetweenRotations } from '../../src/math/rotations.js';
import { DEGREE } from '../../src/math/scalars.js';
import type { Character } from '../../src/rig/character.js';
import { copyPose, createPose } from '../../src/rig/pose.js';
import { turn, worldOf } from './rigs.js';

export const degreesBetween = (a, b) => angleBetweenRotations(a, b) / DEGREE;

export const planFor = (character: Character, humanoid: HumanoidSection = {}) =>
  planMapping(character, { version: 1, humanoid }, (path, cause, remedy) => {
    throw new InputError({ place: path.join('.'), cause, remedy });
  });

/** Each frame of a character that performs the Bodies at 30 frames a second. Nodes go by name or by humanoid bone. */
export function perform(character: Character, bodies: Body[], { section = {}, tracked = false } = {}) {
  const { rig } = character;
  const plan = planFor(character, section);
  const animate = animatorOf(character, plan, { isNoisy: tracked });
  const nodeOf = (name: string) => (rig.names.includes(name) ? rig.names.indexOf(name) : plan.humanoid.bones[name]);
  return bodies.map((body) => {
    const pose = animate(body);
    const [kept, world] = [copyPose(createPose(rig), pose), worldOf(rig, pose)];
    return {
      pose: kept,
      world,
      at: (name: string) => world.positions[nodeOf(name)],
      rotation: (name: string) => world.rotations[nodeOf(name)],
      local: (name: string) => kept.rotations.subarray(nodeOf(name) * 4, nodeOf(name) * 4 + 4),
    };
  });
}

/** A walk along +x of 30 frames a stride, in which the left foot stands flat and still, and then the right. */
export function walk(frames: number) {
  return Array.from({ length: frames }, (_, frame) => {
    const pelvis = [frame / 30, 0, 0.86];
    const yaw = turn('z', 8 * Math.cos((frame / 15) * Math.PI));
    const posture: Posture = { pelvis: yaw, left_shoulder: turn('x', -75), right_shoulder: turn('x', 75) };
    const body = poseFigure(posture, pelvis);
    const planted = (['left', 'right'] as const).map((side, index) => {
      const strides = frame / 30 + index / 2;
      const swing = Math.max(0, (strides % 1) - 0.6) / 0.4;
      const x = Math.floor(strides) - index / 2 + 0.27 + (1 - Math.cos(swing * Math.PI)) / 2;
      const [hip, knee, ankle, toe] = body.joints.slice(JOINT[`${side}_hip`]);
      vec3.set(ankle.position, x, index ? -0.1 : 0.1, 0.08 + 0.1 * Math.sin(swing * Math.PI));
      vec3.add(toe.position, ankle.position, [0.14, 0, -0.06]);
      const span = vec3.subtract([0, 0, 0], ankle.position, hip.position);
      const along = (vec3.sqrLen(span) + 0.44 ** 2 - 0.42 ** 2) / (2 * vec3.len(span));
      const ahead = vec3.normalize([0, 0, 0], vec3.cross([0, 0, 0], span, [0, 1, 0]));
      vec3.scaleAndAdd(knee.position, hip.position, span, along / vec3.len(span));
      vec3.scaleAndAdd(knee.position, knee.position, ahead, Math.sqrt(0.44 ** 2 - along ** 2));
      for (const joint of [hip, knee, ankle, toe]) joint.rotation.splice(0, 4, 0, 0, 0, 1);
      return swing === 0;
    });
    return { body, planted };
  });
}
