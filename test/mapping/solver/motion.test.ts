import { quat, vec3 } from 'gl-matrix';
import { describe, expect, test } from 'vitest';
import { cloneBody } from '../../../src/body/body.js';
import { demoBody } from '../../../src/body/demo.js';
import { AT_EASE, poseFigure } from '../../../src/body/figure.js';
import { JOINT } from '../../../src/body/joints.js';
import { BodyCompleter } from '../../../src/tracking/complete.js';
import { DRIVERS } from '../../../src/mapping/solver/section.js';
import { angleBetweenRotations } from '../../../src/math/rotations.js';
import { DEGREE, median, smoothstep } from '../../../src/math/scalars.js';
import { angleBetween } from '../../../src/math/vectors.js';
import { demo, largestGap, limitBreakers, perform, plan, RATE, sample, spread, turn, turnedBy } from './perform.js';
import * as robots from './robots.js';

const { load, X, Y, Z } = robots;
const humanoid = await load(robots.humanoid());
const standing = poseFigure(AT_EASE);
const KINDS = [
  'humanoid',
  'chestRooted',
  'bust',
  'wheeledTorso',
  'quadruped',
  'quadrupedWithArm',
  'hexapod',
  'manipulator',
  'snake',
] as const;

/** The mean angle between a robot's forearms and shins and the performer's, in degrees. */
function limbError(result: ReturnType<typeof perform>, bodies: ReturnType<typeof demo>) {
  const angles = (['left', 'right'] as const).flatMap((side) =>
    (
      [
        ['elbow', 'wrist', 'wrist'],
        ['knee', 'ankle', 'ankle_pitch'],
      ] as const
    ).flatMap(([from, to, link]) => {
      const [starts, ends] = [result.places(`${side}_${from}`), result.places(`${side}_${link}`)];
      return bodies.map(({ joints }, frame) =>
        angleBetween(
          vec3.subtract([], ends[frame], starts[frame]),
          vec3.subtract([], joints[JOINT[`${side}_${to}`]].position, joints[JOINT[`${side}_${from}`]].position),
        ),
      );
    }),
  );
  return angles.reduce((sum, angle) => sum + angle) / angles.length / DEGREE;
}

describe.for(KINDS)('a %s', (kind) => {
  test('keeps its limits through the demo, most joints take part, and it ends as it began', async () => {
    const character = await load(robots[kind]());
    const { poses, values } = perform(character, [...demo(), ...sample(1, () => demoBody(26))]);
    const joints = character.rig.joints.map(({ name }) => name).filter((name) => !name.includes('wheel'));
    expect(limitBreakers(character, poses)).toEqual([]);
    expect(joints.filter((name) => spread(values(name)) > 0.1).length).toBeGreaterThan(0.7 * joints.length);
    for (const name of joints) expect(Math.abs(values(name)[0] - values(name).at(-1)!), name).toBeLessThan(0.3);
  });

  test("moves its joints the same whatever the performer's heading", async () => {
    const character = await load(robots[kind]());
    const bodies = demo(6, 10);
    const [ahead, away] = [0, 2.5].map(
      (angle) =>
        perform(
          character,
          bodies.map((body) => turnedBy(body, angle)),
        ).poses,
    );
    // A step may start a frame sooner or later.
    const gaps = ahead.map((pose, frame) => largestGap(pose, away[frame]));
    expect(median(gaps)).toBeLessThan(0.02);
    expect(Math.max(...gaps)).toBeLessThan(0.2);
  });

  test('is back on course half a second after a frame of nonsense', async () => {
    const character = await load(robots[kind]());
    const bodies = demo(3.5, 5.5);
    const nonsense = cloneBody(bodies[30]);
    nonsense.joints.forEach((joint, index) => {
      vec3.set(joint.position, 3 * Math.sin(7 * index), 3 * Math.cos(11 * index), 2 * Math.sin(5 * index));
      joint.hasRotation = false;
    });
    new BodyCompleter().complete(nonsense, 0);
    const [clean, upset] = [bodies, bodies.with(30, nonsense)].map((each) => perform(character, each));
    expect(limitBreakers(character, upset.poses)).toEqual([]);
    const gaps = clean.worlds[45].positions.map((position, node) =>
      vec3.distance(position, upset.worlds[45].positions[node]),
    );
    expect(Math.max(...gaps)).toBeLessThan(0.06);
  });
});

describe('a humanoid', () => {
  test.for(['humanoid', 'chestRooted'] as const)(
    "as a %s points its limbs as the performer's, from positions alone",
    async (kind) => {
      const completer = new BodyCompleter();
      const bodies = demo();
      for (const body of bodies) {
        for (const joint of body.joints) joint.hasRotation = false;
        completer.complete(body, 1 / RATE);
      }
      expect(limbError(perform(await load(robots[kind]()), bodies), bodies)).toBeLessThan(2);
    },
  );

  test('moves the same in the world however its file is turned', async () => {
    const lying = await load(robots.turned(robots.humanoid(), 'base', '1.5708 0 0.9'));
    const [a, b] = [humanoid, lying].map((character) => perform(character, demo(7, 9)).places('left_hand'));
    expect(Math.max(...a.map((place, frame) => vec3.distance(place, b[frame])))).toBeLessThan(0.002);
  });

  test.for([{ leg: 0.6 }, { ankle: 0.15 }, { leg: 1.3, ankle: 0.04 }])(
    'built with %j keeps a planted foot put, flat, and with its sole on the floor',
    async (build) => {
      const bodies = demo(7, 19);
      const result = perform(await load(robots.humanoid(build)), bodies);
      for (const side of ['left', 'right'] as const) {
        const [places, rotations] = [result.places(`${side}_sole`), result.rotations(`${side}_sole`)];
        const ankle = (frame: number) => bodies[Math.max(0, frame)].joints[JOINT[`${side}_ankle`]].position;
        let landed: vec3 | undefined;
        places.forEach((place, frame) => {
          expect(place[2]).toBeGreaterThan(-0.01);
          landed = vec3.distance(ankle(frame), ankle(frame - 3)) < 1e-6 ? (landed ?? place) : undefined;
          if (!landed) return;
          // In the two deep bends an ankle reaches its limit, and the heel rises.
          const time = 7 + frame / RATE;
          const isBending = time > 11.4 && time < 15.3;
          expect(vec3.distance(place, landed), `${side} ${frame}`).toBeLessThan(isBending ? 0.04 : 0.015);
          if (isBending) return;
          expect(Math.abs(place[2]), `${side} ${frame}`).toBeLessThan(0.007);
          expect(angleBetween(vec3.transformQuat([], Z, rotations[frame]), Z)).toBeLessThan(2.5 * DEGREE);
        });
      }
    },
  );

  test('with long feet lifts a pointed foot at most 5 cm higher than the performer does, to clear the floor', async () => {
    const lifting = sample(1, (time) => {
      const bend = 0.3 * smoothstep(0, 0.5, time);
      const leg = { left_hip: turn(Y, -bend), left_knee: turn(Y, 2 * bend), left_ankle: turn(Y, bend) };
      return poseFigure({ ...AT_EASE, ...leg });
    });
    const ankles = perform(await load(robots.humanoid({ toe: 0.3 })), lifting).places('left_ankle_pitch');
    ankles.forEach((ankle, frame) =>
      expect(ankle[2]).toBeLessThan(lifting[frame].joints[JOINT.left_ankle].position[2] + 0.05),
    );
  });

  test.for([1, -1])('lies down with straight legs, and does not try to stand on its soles (%i)', (way) => {
    const lying = poseFigure({ ...AT_EASE, pelvis: turn(Y, way * 88 * DEGREE) }, [0, 0, 0.16]);
    const { values, rotations } = perform(
      humanoid,
      sample(1, () => lying),
    );
    expect(values('left_knee_joint').at(-1)).toBeLessThan(5 * DEGREE);
    expect(angleBetween(vec3.transformQuat([], Z, rotations('left_sole').at(-1)!), Z)).toBeGreaterThan(50 * DEGREE);
  });

  test('leaves the floor in a jump, and comes back to it when the floor was misjudged', () => {
    const raised = (height: (time: number) => number) =>
      perform(
        humanoid,
        sample(3, (time) => poseFigure(AT_EASE, [0, 0, 0.94 + height(time)])),
      )
        .places('left_sole')
        .map((place) => place[2]);
    expect(Math.max(...raised((time) => Math.max(0, 0.3 - 4.9 * (time - 1) ** 2)))).toBeGreaterThan(0.25);
    expect(raised((time) => (time < 1 ? -0.4 : 0.3)).at(-1)).toBeCloseTo(0, 2);
  });

  test.for([2, 0.25])('with bulky hands claps in %s s without passing them through each other', async (seconds) => {
    const clap = sample(2 * seconds + 1, (time) => {
      const inward = 0.9 + 1.05 * smoothstep(0, seconds, time);
      return poseFigure({ left_shoulder: turn(Z, -inward), right_shoulder: turn(Z, inward) });
    });
    const { places } = perform(await load(robots.humanoid({ hand: 0.11 })), clap);
    const [left, right] = [places('left_hand'), places('right_hand')];
    const gaps = left.map((place, frame) => vec3.distance(place, right[frame]));
    // They are 22 cm across, and a hull's few faces cut a little off each.
    expect(Math.min(...gaps)).toBeGreaterThan(0.2);
    expect(gaps.at(-1)).toBeLessThan(0.24);
  });

  test('keeps a hand out of its trunk', () => {
    const reaching = sample(2, (time) =>
      poseFigure({
        ...AT_EASE,
        left_shoulder: turn(X, -1.5),
        left_elbow: turn(vec3.normalize([], [-1, 0, -0.2]) as number[], 2 * smoothstep(0, 1, time)),
      }),
    );
    const { places, rotations } = perform(humanoid, reaching);
    const [chest, turns] = [places('chest'), rotations('chest')];
    places('left_hand').forEach((hand, frame) => {
      const [x, y, z] = vec3.transformQuat([], vec3.subtract([], hand, chest[frame]), quat.invert([], turns[frame]));
      expect(Math.max(Math.abs(x) - 0.09, Math.abs(y) - 0.13, -z)).toBeGreaterThan(0);
    });
  });

  test('turns from 170° to 190° with a continuous root and still joints', () => {
    const { poses } = perform(
      humanoid,
      sample(0.4, (time) => turnedBy(standing, (170 + 50 * time) * DEGREE)),
    );
    poses.slice(1).forEach((pose, frame) => {
      expect(angleBetweenRotations(pose.rootRotation, poses[frame].rootRotation)).toBeLessThan(3 * DEGREE);
      expect(largestGap(pose, poses[frame])).toBeLessThan(3 * DEGREE);
    });
  });

  test('does not wind up as an arm circles, and finds its way back from behind a limit', () => {
    const circling = sample(8, (time) => {
      const shoulder = turn(Y, -Math.PI * Math.min(time, 6));
      return poseFigure({ ...AT_EASE, left_shoulder: quat.multiply(shoulder, shoulder, AT_EASE.left_shoulder!) });
    });
    const { poses } = perform(humanoid, circling);
    expect(limitBreakers(humanoid, poses)).toEqual([]);
    expect(largestGap(poses[0], poses.at(-1)!)).toBeLessThan(0.1);
  });
});

describe('other shapes', () => {
  test('a quadruped stands on its four feet, knees bent, and lifts the forefoot of a raised arm', async () => {
    const raising = sample(2, (time) =>
      poseFigure({ ...AT_EASE, right_shoulder: turn(X, 1.36 - 2 * smoothstep(0.5, 1.5, time)) }),
    );
    const { places, values } = perform(await load(robots.quadruped()), raising);
    for (const foot of ['front_left', 'hind_left', 'hind_right']) {
      expect(Math.max(...places(`${foot}_foot`).map((place) => Math.abs(place[2] - 0.02)))).toBeLessThan(0.003);
      expect(values(`${foot}_calf_joint`)[0]).toBeLessThan(-1);
    }
    expect(places('front_right_foot').at(-1)![2]).toBeGreaterThan(0.15);
  });

  test('a wheeled torso rolls after the performer, its wheels turning as far as they go', async () => {
    const { poses, values } = perform(
      await load(robots.wheeledTorso()),
      sample(2, (time) => poseFigure(AT_EASE, [time, 0, 0.94])),
    );
    const [x, , z] = poses.at(-1)!.rootPosition;
    expect(x).toBeGreaterThan(1);
    expect(z).toBeCloseTo(0.1, 3);
    expect(values('left_wheel_joint').at(-1)).toBeCloseTo(x / 0.1, 2);
  });

  test('a chest that is the root link bows over its wheels, which stay on the floor', async () => {
    const bowing = sample(1, (time) => poseFigure({ ...AT_EASE, torso: turn(Y, 0.5 * time) }));
    const { places, rotations } = perform(await load(robots.chestOnWheels()), bowing);
    for (const wheel of places('left_wheel')) expect(vec3.distance(wheel, [0, 0.25, 0.1])).toBeLessThan(0.001);
    expect(vec3.transformQuat([], Z, rotations('base').at(-1)!)[0]).toBeGreaterThan(0.25);
  });

  test('a gain scales relative motion, and an idle chain stays at the given rest', async () => {
    const character = await load(robots.lever());
    const swing = (gain: number) =>
      spread(
        perform(character, demo(7, 11), { chains: [{ chain: 'a_joint', follows: 'left_arm', gain }] }).values(
          'a_joint',
        ),
      );
    expect(swing(0.2) / swing(0.1)).toBeCloseTo(2, 0);
    const idle = perform(character, demo(7, 8), {
      rest: { a_joint: 0.7 },
      chains: [{ chain: 'a_joint', follows: 'none' }],
    });
    expect(new Set(idle.values('a_joint'))).toEqual(new Set([0.7]));
  });

  test.for(DRIVERS)('%s can drive every chain of any character, on any base', async (follows) => {
    for (const character of [humanoid, await load(robots.quadrupedWithArm())]) {
      const chains = plan(character).chains.map(({ id }) => ({ chain: id, follows }));
      for (const base of ['free', 'wheeled', 'fixed'] as const) {
        const { poses } = perform(character, demo(8, 9), { base, chains });
        expect(limitBreakers(character, poses)).toEqual([]);
        expect(vec3.length(poses.at(-1)!.rootPosition)).toBeLessThan(2);
      }
    }
  });
});
