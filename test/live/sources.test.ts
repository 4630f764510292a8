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
