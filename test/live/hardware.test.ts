// What can reach hardware, on a clock that the test moves: ROS joint states, and the commands of ros2_control.
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { joinStage } from '../../src/links/ros/join-stage.js';
import { clock } from '../../src/live/meter.js';
import { RobotControl } from '../../src/live/robot-control.js';
import { readControllers, type ControlOptions } from '../../src/live/robot-controllers.js';
import { Stage } from '../../src/live/stage.js';
import type { Cast } from '../../src/pipeline/cast.js';
import {
  secondsOf,
  type JointState,
  type JointTrajectory,
  type NumberArray,
} from '../../src/recognise/ros/messages.js';
import { castOf, chainUrdf, person, turn } from '../support/performing.js';
import { ratesOf, type Sample } from '../support/rates.js';
import { fakeNode } from '../support/ros-node.js';

const JOINTS = {
  left: { lower: 0.25, upper: 2, velocity: 0.5, acceleration: undefined },
  right: { lower: 0, upper: 1.5, velocity: 3, acceleration: 8 },
  wheel: { lower: -Infinity, upper: Infinity, velocity: Infinity, acceleration: undefined },
};
const NAMES = Object.keys(JOINTS) as (keyof typeof JOINTS)[];
const CONTROL = ['/arm/joint_trajectory=right,left', '/base/commands=wheel'];
/** Seconds by which the stand-in robot lags. */
const LAG = 0.05;

const armCast = () =>
  castOf(
    chainUrdf(
      ['left', 'revolute', '<limit lower="0.25" upper="2" effort="1" velocity="0.5"/>'],
      ['right', 'revolute', '<limit lower="0" upper="1.5" effort="1" velocity="3" acceleration="8"/>'],
      ['wheel'],
    ),
    [
      ['left', 'left'],
      ['right', 'right'],
      ['wheel', 'right'],
    ]
      .map(([joint, side]) => `  - { joint: ${joint}, angle: [${side}_shoulder, ${side}_elbow, ${side}_wrist] }\n`)
      .join(''),
  );
let cast: Cast;
beforeEach(async () => {
  cast = await armCast();
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'setTimeout', 'clearTimeout', 'performance'] });
});
afterEach(() => void vi.useRealTimers());

function show(options: ControlOptions = {}, start = { left: 1.9, right: 0.1, wheel: 13 }) {
  const stage = new Stage(cast, { kind: 'tracker' });
  const control = new RobotControl(stage, readControllers(CONTROL), options);
  const commands = { left: [] as Sample[], right: [] as Sample[], wheel: [] as Sample[] };
  const ros = fakeNode((topic, message: JointTrajectory & NumberArray) => {
    if (topic === '/base/commands') commands.wheel.push([clock(), message.data[0]]);
    if (topic === '/arm/joint_trajectory')
      message.joint_names.forEach((name, at) =>
        commands[name as 'left'].push([clock(), message.points[0].positions[at]]),
      );
  });
  void joinStage(ros.node, stage, { read: false, publish: ['ros2'], robot: control });
  const robot = { position: { ...start }, reports: true, isStuck: false };
  const report = () => {
    for (const name of robot.isStuck ? [] : NAMES)
      robot.position[name] += ((commands[name].at(-1)?.[1] ?? start[name]) - robot.position[name]) * (0.01 / LAG);
    const header = { stamp: { sec: 0 }, frame_id: '' };
    if (robot.reports) ros.send('joint_states', { header, name: NAMES, position: Object.values(robot.position) });
  };
  setInterval(report, 10);
  vi.advanceTimersByTime(10);
  const source = { time: 0, speed: 1, isSeen: true };
  /** The performer bends and straightens both elbows. */
  const frame = () => {
    source.time += source.speed / 30;
    const bend = 1.2 + 1.1 * Math.sin(3 * source.time);
    const body = person({ right_elbow: turn([0, 0, 1], bend), left_elbow: turn([0, 0, -1], bend) });
    stage.perform({ time: source.time, bodies: source.isSeen ? [body] : [] }, { live: true });
  };
  const play = (seconds: number) => {
    for (let left = seconds * 30; left > 0; left--) {
      frame();
      vi.advanceTimersByTime(1000 / 30);
    }
  };
  const states = (name: (typeof NAMES)[number]) =>
    ros
      .on<JointState>('standin/joint_states')
      .map(({ header, position }): Sample => [
        secondsOf(header.stamp, Math.floor(clock())),
        position[NAMES.indexOf(name)],
      ]);
  return { stage, control, commands, robot, source, frame, play, states, ...ros };
}

function expectWithinLimits(
  samples: Sample[],
  name: (typeof NAMES)[number],
  otherwise: { velocity: number; acceleration: number },
) {
  const { lower, upper, velocity, acceleration = otherwise.acceleration } = JOINTS[name];
  const rates = ratesOf(samples);
  const speed = velocity < Infinity ? velocity : otherwise.velocity;
  expect(
    samples.filter(([, value]) => !(value >= lower && value <= upper)),
    name,
  ).toEqual([]);
  // A stamp has nanoseconds, and frames of a burst are 2 µs apart.
  expect(rates.speed, name).toBeLessThanOrEqual(speed * 1.001);
  expect(rates.step, name).toBeLessThanOrEqual(
    speed * 0.07 + (acceleration < Infinity ? speed ** 2 / (2 * acceleration) : 0),
  );
  const apart = samples.filter(([time], at) => at === 0 || time - samples[at - 1][0] > 1e-3);
  expect(ratesOf(apart).acceleration, name).toBeLessThanOrEqual(acceleration * 1.001);
}
const COMMANDED = { velocity: 3, acceleration: 10 };

test('no order of sources, seeks, bursts, speeds, freezes and losses breaks a limit on the stamps that go out', () => {
  type Show = ReturnType<typeof show>;
  const events: Record<string, (show: Show, amount: number) => unknown> = {
    play: ({ play }, amount) => play(2 * amount),
    silence: (_show, amount) => vi.advanceTimersByTime(2500 * amount),
    source: ({ stage, source }, amount) => [
      stage.changeSource(amount < 0.5 ? 'clip' : 'tracker'),
      (source.time = 9 * amount),
    ],
    seek: ({ stage, source }, amount) => [stage.restart(), (source.time = 20 * amount)],
    'clock restart': ({ source }, amount) => (source.time = amount),
    burst: ({ frame }, amount) => Array.from({ length: 30 * amount }, frame),
    speed: ({ source }, amount) => (source.speed = 0.25 + 8 * amount),
    freeze: ({ stage }) => stage.setFrozen(!stage.frozen),
    loss: ({ source }, amount) => (source.isSeen = amount > 0.5),
    manual: ({ stage }, amount) => stage.setManual(amount < 0.5 ? undefined : { right: 9 * amount - 6, left: amount }),
    mirror: ({ stage }) => (stage.pipeline.mirror = !stage.pipeline.mirror),
    scale: ({ control }, amount) => control.change({ scale: 0.01 + 0.99 * amount }),
    idle: ({ send }, amount) => send('publish_idle', amount < 0.5),
  };
  const event = fc.tuple(fc.constantFrom(...Object.keys(events)), fc.nat(20), fc.nat(6));
  fc.assert(
    fc.property(fc.array(event, { minLength: 15, maxLength: 25 }), (script) => {
      const running = show();
      running.send('enable');
      running.play(3.2);
      for (const [name, amount, frames] of script) {
        events[name](running, amount / 20);
        running.play(frames / 30);
      }
      vi.clearAllTimers();
      expect(running.stage.problems.get('control') ?? 'has gone').toContain('has gone');
      for (const name of NAMES) {
        expectWithinLimits(running.states(name), name, { velocity: Infinity, acceleration: Infinity });
        expectWithinLimits(running.commands[name], name, COMMANDED);
      }
      expect(ratesOf(running.states('right')).speed).toBeGreaterThan(1);
    }),
    { numRuns: 25 },
  );
});

test('after a burst the joint states catch up by themselves, and then stop', () => {
  const { stage, frame, states } = show();
  Array.from({ length: 24 }, frame);
  const wanted = stage.latest.performances[0].pose.values[0];
  expect(Math.abs(states('left').at(-1)![1] - wanted)).toBeGreaterThan(0.1);
  vi.advanceTimersByTime(990);
  expect(states('left').at(-1)![1]).toBe(wanted);
});

test('nothing is sent until it is enabled; then it starts from the measured state and comes to the performer', () => {
  // The left joint is found out of its range, and the wheel two turns on.
  const { stage, control, commands, play, send, on } = show({}, { left: 0.1, right: 0.1, wheel: 13 });
  play(1);
  expect(commands.left).toEqual([]);
  expect(send('enable')).toMatchObject({ success: true });
  stage.setFrozen(true);
  play(1);
  expect(control.status.state).toBe('ramping');
  NAMES.forEach((name, at) => expect(commands[name][0][1]).toBeCloseTo([0.1, 0.1, 13][at], 3));
  play(3);
  expect(control.status.state).toBe('following');
  const wanted = stage.latest.performances[0].pose.values;
  NAMES.forEach((name, at) =>
    expect(commands[name].at(-1)![1]).toBeCloseTo(wanted[at] + (at === 2 ? 4 * Math.PI : 0), 9),
  );
  expect(ratesOf(commands.right).speed).toBeLessThan(0.8);
  expect(on<JointTrajectory>('/arm/joint_trajectory').at(-1)).toMatchObject({
    header: { stamp: { sec: 0, nanosec: 0 } },
    joint_names: ['right', 'left'],
    points: [{ velocities: [], time_from_start: { sec: 0, nanosec: expect.closeTo(2e7, -3) } }],
  });
});

test.for([
  ['disabled', 'off', undefined],
  ['lost', 'waiting', undefined],
  ['stale', 'off', /no longer reports the state of "right"/],
  ['stuck', 'off', /"\w+" is 0\.\d+ from its command/],
] as const)('when %s, it brakes within its limits and holds', ([fault, state, problem]) => {
  const { stage, control, commands, robot, source, play, send } = show();
  send('enable');
  play(4.3);
  expect(ratesOf(commands.right.slice(-5)).speed).toBeGreaterThan(0.5);
  if (fault === 'disabled') send('disable');
  [source.isSeen, robot.reports, robot.isStuck] = [fault !== 'lost', fault !== 'stale', fault === 'stuck'];
  play(1.5);
  const held = commands.right.at(-1)![1];
  play(2);
  expect([control.status.state, commands.right.at(-1)![1]]).toEqual([state, held]);
  expect(stage.problems.get('control')).toEqual(problem && expect.stringMatching(problem));

  // Only a performer who comes back starts it again.
  [source.isSeen, robot.reports, robot.isStuck] = [true, true, false];
  play(1);
  expect(control.status.state).toBe(fault === 'lost' ? 'ramping' : 'off');
  for (const name of NAMES) expectWithinLimits(commands[name], name, COMMANDED);
});

test('it waits for a first performer as long as that takes, but not for one who has gone', () => {
  const { control, source, play, send } = show();
  send('enable');
  const stateAfter = (isSeen: boolean, seconds: number) => {
    source.isSeen = isSeen;
    play(seconds);
    return control.status.state;
  };
  expect([stateAfter(false, 12), stateAfter(true, 1), stateAfter(false, 11), stateAfter(true, 1)]).toEqual([
    'waiting',
    'ramping',
    'off',
    'off',
  ]);
});

test('a scale lowers speed and acceleration', () => {
  const { commands, play, send } = show({ controlScale: 0.1 });
  send('enable');
  play(8);
  expect(ratesOf(commands.right)).toMatchObject({
    speed: expect.closeTo(0.3, 3),
    acceleration: expect.closeTo(0.8, 3),
  });
});

test("it is not enabled without the robot's own state: not ours, not a NaN and not a repeat", () => {
  const { robot, play, send, on } = show();
  const repeated = { header: { stamp: { sec: 7 }, frame_id: '' }, name: NAMES, position: [1, 1, 1] };
  robot.reports = false;
  send('joint_states', repeated);
  play(1);
  send('joint_states', on('standin/joint_states').at(-1));
  send('joint_states', repeated);
  send('joint_states', { ...repeated, header: { stamp: { sec: 8 } }, position: [1, NaN, 1] });
  expect(send('enable')).toEqual({ success: false, message: expect.stringContaining('no state for "right"') });
});

test('another character stops the robot, and the same joints opened again have no step', async () => {
  const { stage, control, play, send, states, source } = show();
  send('enable');
  play(4);
  source.time += 1;
  await stage.recast(await armCast());
  play(1);
  expect([control.status.state, stage.problems.get('control')]).toEqual([
    'off',
    expect.stringContaining('has changed'),
  ]);
  expect(ratesOf(states('left')).speed).toBeLessThan(0.501);
});

test.for([
  ['arm=left', /Give \/CONTROLLER\/joint_trajectory=/],
  ['/arm/commands=', /cannot be/],
  ['/arm/commands=left,left', /"left" twice/],
  ['/arm/commands=lefy', /no joint "lefy".*"left"/],
] as const)('--control %s is refused', ([flag, message]) => {
  const stage = new Stage(cast, { kind: 'tracker' });
  expect(() => new RobotControl(stage, readControllers([flag]), {}).findJoints()).toThrow(message);
});
