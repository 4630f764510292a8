// What the other solvers are asked for: places for G1's joints that put its limbs along the performer's.
import { vec3 } from 'gl-matrix';
import type { Body } from '../../src/body/body.js';
import { JOINT, SIDES } from '../../src/body/joints.js';
import { BodyGeometry } from '../../src/tracking/geometry.js';
import { DEGREE } from '../../src/math/scalars.js';
import { angleBetween } from '../../src/math/vectors.js';
import { createWorldPose, forwardKinematics } from '../../src/rig/kinematics.js';
import { createPose } from '../../src/rig/pose.js';
import type { Rig } from '../../src/rig/rig.js';

export type Places = Record<string, ArrayLike<number>>;
export type Goal = { link: string; position: number[]; rotation?: number[] };

const LIMBS = SIDES.flatMap((side) => [
  {
    anchor: 'torso_link',
    first: JOINT[`${side}_shoulder`],
    links: ['shoulder_roll', 'elbow', 'wrist_yaw'].map((name) => `${side}_${name}_link`),
  },
  {
    anchor: 'pelvis',
    first: JOINT[`${side}_hip`],
    links: ['hip_roll', 'knee', 'ankle_pitch'].map((name) => `${side}_${name}_link`),
  },
]);

const between = (from: ArrayLike<number>, to: ArrayLike<number>) => [0, 1, 2].map((k) => to[k] - from[k]);

/** Fourteen goals a frame: the pelvis, the torso, and three joints of each limb. */
export function goalsFor(rig: Rig, bodies: readonly Body[]): Goal[][] {
  const { positions } = forwardKinematics(createWorldPose(rig), rig, createPose(rig));
  const home = (link: string) => positions[rig.names.indexOf(link)];
  return bodies.map((body) => {
    const performer = new BodyGeometry().update(body);
    const carried = (from: Goal, link: string) => [
      ...vec3.add([], from.position, vec3.transformQuat([], between(home(from.link), home(link)), from.rotation!)),
    ];
    const pelvis = {
      link: 'pelvis',
      position: [...vec3.scale([], performer.hips, 0.8)],
      rotation: [...performer.pelvis],
    };
    const torso = { link: 'torso_link', position: carried(pelvis, 'torso_link'), rotation: [...performer.chest] };
    const limbs = LIMBS.flatMap(({ anchor, first, links }) => {
      let position = carried(anchor === 'pelvis' ? pelvis : torso, links[0]);
      return links.map((link, index) => {
        if (index === 0) return { link, position };
        const along = between(body.joints[first + index - 1].position, body.joints[first + index].position);
        const length = vec3.distance(home(links[index - 1]), home(link));
        position = [...vec3.scaleAndAdd([], position, along, length / vec3.length(along))];
        return { link, position };
      });
    });
    return [pelvis, torso, ...limbs];
  });
}

/** The mean angle between the robot's eight limb segments and the performer's, in degrees. */
export function limbError(bodies: readonly Body[], frames: readonly Places[]) {
  const angles = bodies.flatMap(({ joints }, frame) =>
    LIMBS.flatMap(({ first, links }) =>
      [0, 1].map((index) =>
        angleBetween(
          between(joints[first + index].position, joints[first + index + 1].position),
          between(frames[frame][links[index]], frames[frame][links[index + 1]]),
        ),
      ),
    ),
  );
  return angles.reduce((sum, angle) => sum + angle) / angles.length / DEGREE;
}
