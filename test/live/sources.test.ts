import { expect, onTestFinished, test } from 'vitest';
import { Sources } from '../../src/live/sources.js';
import { Stage } from '../../src/live/stage.js';
import { elbowsCast, framesOf, person } from '../support/performing.js';

async function streamedTo() {
  const stage = new Stage(await elbowsCast(), { kind: 'tracker' });
  onTestFinished(() => stage.close());
  const [sources, sender] = [new Sources(stage), { open: true }];
  for (const frame of framesOf(2, 30, () => [person()])) sources.receive(frame, 'tracker', sender);
  const another = (time: number) => sources.receive({ time, bodies: [person()] }, 'tracker', { open: true });
  return { sender, another, calibration: () => stage.pipeline.performers[0].calibration.state };
}

test('a second sender is refused while the first is streaming', async () => {
  const { another, calibration } = await streamedTo();
  expect(() => another(500)).toThrow('another sender has the stage');
  expect(calibration()).toBe('done');
});

test.for([
  [3, 'done'],
  [0, 'waiting'],
] as const)('after a reconnection at time %i, the calibration is %s', async ([time, state]) => {
  const { sender, another, calibration } = await streamedTo();
  sender.open = false;
  another(time);
  expect(calibration()).toBe(state);
});

test('of two senders that start together, one keeps the stage and the other is told', async () => {
  const stage = new Stage(await elbowsCast(), { kind: 'tracker' });
  onTestFinished(() => stage.close());
  const [sources, senders, refused] = [new Sources(stage), [{ open: true }, { open: true }], [0, 0]];
  for (const frame of framesOf(1, 30, () => [person()]))
    senders.forEach((sender, at) => {
      try {
        sources.receive(frame, 'tracker', sender);
      } catch {
        refused[at]++;
      }
    });
  expect(refused).toEqual([30, 0]);
});

test.for([0.1, 5, -5])(
  'one frame a second that is %f s late keeps no one from calibrating, and is named',
  async (late) => {
    const stage = new Stage(await elbowsCast(), { kind: 'tracker' });
    onTestFinished(() => stage.close());
    for (const [at, { time, bodies }] of framesOf(4, 30, () => [person()]).entries())
      stage.perform({ time: 10 + time - (at % 30 === 20 ? late : 0), bodies }, { live: true });
    expect(stage.pipeline.performers[0].calibration.state).toBe('done');
    expect([...stage.problems.keys()]).toEqual(['out of order']);
  },
);
