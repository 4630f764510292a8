import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { JOINT } from '../../src/body/joints.js';
import { openRecording } from '../../src/formats/open-recording.js';
import { addExample, EMPTY_SET } from '../../src/gesture/set.js';
import { buildSpottingModel } from '../../src/gesture/model.js';
import { Spotter } from '../../src/gesture/spotter.js';
import { spotInRecording } from '../../src/batch/gesture-files.js';
import {
  ARMS,
  durationOf,
  hold,
  MOVES,
  namesIn,
  padded,
  perform,
  repeat,
  rest,
  spot,
  teach,
  wave,
  type Manner,
  type Step,
} from '../support/gestures.js';
import { needSharedFiles } from '../support/needs.js';

const set = teach();
const everyMove = Object.values(MOVES).flatMap(padded);

describe('spotting taught gestures', () => {
  it.each<[string, Manner]>([
    ['as taught', {}],
    ['by a child', { size: 0.6 }],
    ['elsewhere, facing away', { place: [3, -2, 1], heading: 160 }],
    ['at half the speed', { speed: 0.5 }],
    ['at nearly twice the speed', { speed: 1.8 }],
    ['at 10 frames a second', { rate: 10 }],
    ['at 24 frames a second', { rate: 24 }],
    ['at 120 frames a second', { rate: 120 }],
    ['before a tilted sensor', { pitch: 15 }],
    ['with a noisy tracker', { noise: 0.025 }],
    ['with only the upper body in view', { unseen: /hip|knee|ankle|toe|pelvis/ }],
    ['with a tracker that has no hands, spine or toes', { unseen: /hand|torso|chest|pelvis|collar|toe/ }],
  ])('finds each once from one example, performed %s', (_how, manner) => {
    expect(namesIn(set, perform(everyMove, manner))).toEqual(Object.keys(MOVES));
  });

  it('finds a gesture at any size, place, heading and speed', () => {
    const between = (min: number, max: number) => fc.double({ min, max, noNaN: true });
    const manners = fc.record({ size: between(0.5, 1.3), heading: between(-180, 180), speed: between(0.6, 1.6) });
    fc.assert(
      fc.property(fc.constantFrom(...Object.entries(MOVES)), manners, ([name, steps], manner) => {
        expect(namesIn(set, perform(padded(steps), manner))).toEqual([name]);
      }),
      { numRuns: 40 },
    );
  });

  it.each(Object.entries(MOVES))('fires for %s within 300 ms of its true end, and gives its times', (_name, steps) => {
    const [{ start, end, firedAt }] = spot(set, perform(padded(steps)));
    expect(Math.abs(start - 1)).toBeLessThan(0.25);
    expect(Math.abs(end - 1 - durationOf(steps))).toBeLessThan(0.25);
    expect(firedAt - 1 - durationOf(steps)).toBeLessThan(0.3);
  });

  it('fires for each of several gestures with no pause between them', () => {
    const steps = padded([...MOVES.swipe, ...MOVES.swipe, ...MOVES.point, ...MOVES.swipe]);
    expect(namesIn(set, perform(steps))).toEqual(['swipe', 'swipe', 'point', 'swipe']);
  });

  it('goes on finding gestures after its memory of the stream has filled many times', () => {
    expect(namesIn(set, perform(repeat(40, padded(MOVES.point)), { rate: 15 }))).toEqual(Array(40).fill('point'));
  });

  it('finds a gesture that ends away from where it began', () => {
    const cross: Step[] = [
      [0.4, ARMS.level, ARMS.level],
      [0.5, ARMS.overhead, ARMS.onHips],
      [1, ARMS.overhead, ARMS.onHips],
    ];
    const taught = addExample(EMPTY_SET, 'flourish', perform([...rest(1), ...cross]));
    const events = spot(taught, perform([...rest(2), ...cross, [3, ARMS.overhead, ARMS.onHips], [0.6], [1]]));
    expect(events.map(({ name }) => name)).toEqual(['flourish']);
    expect(events[0].firedAt).toBeLessThan(2.9 + 0.3);
  });

  it('takes a still example for a pose, and fires once however long it is held', () => {
    const taught = addExample(EMPTY_SET, 'akimbo', perform(hold(ARMS.onHips, 2)).slice(20, 70));
    const steps = padded([...hold(ARMS.onHips, 4), ...hold(ARMS.level, 1), ...hold(ARMS.onHips, 1)]);
    expect(namesIn(taught, perform(steps, { heading: 50 }))).toEqual(['akimbo', 'akimbo']);
  });

  it('gives a gesture that ends with the recording when it is finished', () => {
    const spotter = new Spotter(buildSpottingModel(set), { builtIn: false });
    for (const { body, time } of perform([...rest(1), ...MOVES.flap])) expect(spotter.push(body, time)).toBeUndefined();
    expect(spotter.finish()).toMatchObject([{ name: 'flap' }]);
  });

  it("lets a taught gesture take a built-in one's place", () => {
    const taught = teach({ wave: MOVES.point });
    expect(namesIn(taught, perform([...padded(wave(3)), ...padded(hold(ARMS.level, 1))]), true)).toEqual(['t-pose']);
  });
});

describe('what must not fire', () => {
  it.each([0, 0.004, 0.04])('is standing still, with %s m of jitter', (noise) => {
    expect(namesIn(set, perform(rest(20), { noise }), true)).toEqual([]);
  });

  it.each([0.004, 0.04])('is standing still, even if that was taught, with %s m of jitter', (noise) => {
    expect(namesIn(teach({ oops: [] }, { noise }), perform(rest(20), { noise }))).toEqual([]);
  });

  it('is a gesture that was not taught, or one made with the other arm', () => {
    const otherArm = MOVES.swipe.map(([seconds, right]: Step): Step => [seconds, undefined, right]);
    const scratch: Step[] = [[0.5, [40, 70, 40, 130]], [0.8, [40, 70, 40, 125]], [0.5]];
    const steps = [MOVES.point, MOVES.flap, otherArm, scratch].flatMap(padded);
    expect(namesIn(teach({ swipe: MOVES.swipe }), perform(steps))).toEqual([]);
  });

  it('is a near miss that was taught as "none"', () => {
    const nearMiss: Step[] = [[0.4, [85, 0, 0, 10]], [0.5, [60, 85, 0, 10]], [0.4]];
    const steps = [nearMiss, MOVES.swipe].flatMap(padded);
    expect(namesIn(teach({ swipe: MOVES.swipe }), perform(steps))).toEqual(['swipe', 'swipe']);
    expect(namesIn(teach({ swipe: MOVES.swipe, none: nearMiss }), perform(steps))).toEqual(['swipe']);
  });

  it('is captured walking and running', async (context) => {
    const files = needSharedFiles(context, 'data/motion/bvh', /walk|run/i);
    expect(files.length).toBeGreaterThan(5);
    for (const file of files)
      expect(await spotInRecording(set, await openRecording(file), { builtIn: true })).toEqual([]);
  });
});

describe('a stream with faults', () => {
  const swipe = () => perform(padded(MOVES.swipe));

  it.each([10, -10])('forgets a gesture under way when time jumps by %s s', (jump) => {
    const pose = perform(hold(ARMS.level, 0.7));
    expect(namesIn(EMPTY_SET, pose)).toEqual(['t-pose']);
    const broken = pose.map(({ body, time }) => ({ body, time: time > 0.85 ? time + jump : time }));
    expect(namesIn(EMPTY_SET, broken)).toEqual([]);
  });

  it('gives the same events again after a reset', () => {
    const spotter = new Spotter(buildSpottingModel(set));
    const run = (offset: number) => swipe().flatMap(({ body, time }) => spotter.push(body, time + offset)?.name ?? []);
    const first = run(0);
    spotter.reset();
    expect([first, run(3.4)]).toEqual([['swipe'], ['swipe']]);
  });

  it('rides over joints that are NaN, dropped frames and repeated times', () => {
    const bodies = swipe().filter((_, index) => index % 7 !== 3);
    bodies[35].body.joints[JOINT.right_wrist].position[0] = NaN;
    bodies[40].body.joints[JOINT.left_shoulder].position[2] = Infinity;
    expect(
      namesIn(
        set,
        bodies.flatMap((each) => [each, each]),
      ),
    ).toEqual(['swipe']);
  });
});
