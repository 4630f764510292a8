import { expect, onTestFinished, test } from 'vitest';
import type { Frame } from '../../src/body/body.js';
import { demoRecording } from '../../src/body/demo.js';
import { JOINT } from '../../src/body/joints.js';
import { resample } from '../../src/body/resample.js';
import { angleBetweenRotations } from '../../src/math/rotations.js';
import type { StagedFrame } from '../../src/live/events.js';
import { Player } from '../../src/live/player.js';
import { Sources } from '../../src/live/sources.js';
import { Stage } from '../../src/live/stage.js';
import { bendingRightElbow, elbowsCast, framesOf, person, turn } from '../support/performing.js';
import { eventually } from '../support/service.js';

function recordingOf(frames: Frame[]) {
  return {
    ...demoRecording(),
    kind: 'tracker' as const,
    frameCount: frames.length,
    duration: frames.at(-1)!.time,
    async *frames(from = 0) {
      yield* frames.filter(({ time }) => time >= from);
    },
  };
}

function playerOf(frames: Frame[]) {
  const seen = { frames: [] as Frame[], ended: 0 };
  const player = new Player(
    recordingOf(frames),
    { frame: (frame) => void seen.frames.push(frame), jump() {}, end: () => seen.ended++ },
    { loop: false },
  );
  onTestFinished(() => player.stop());
  return { player, seen };
}

const turning = framesOf(0.4, 5, (time) => [person({ pelvis: turn([0, 0, 1], 5 * time) }, '1', [time, 0])]);

test('a clip of three frames gives three frames at the same times, and again when played again', async () => {
  const { player, seen } = playerOf(turning);
  for (const round of [1, 2]) {
    player.control({ playing: true, speed: 10 });
    await eventually(() => expect(seen.ended).toBe(round));
  }
  expect(seen.frames.map(({ time }) => time)).toEqual([0, 0.2, 0.4, 0, 0.2, 0.4]);
});

test('a seek between frames shows positions interpolated linearly and rotations by SLERP, and playing goes on from there', async () => {
  const { player, seen } = playerOf(turning);
  player.control({ time: 0.05 });
  await eventually(() => expect(seen.frames).toHaveLength(1));
  const { position, rotation } = seen.frames[0].bodies[0].joints[JOINT.pelvis];
  expect(position[0]).toBeCloseTo(0.05, 12);
  expect(angleBetweenRotations(rotation, turn([0, 0, 1], 0.25))).toBeLessThan(1e-9);
  player.control({ playing: true, speed: 10 });
  await eventually(() => expect(seen.ended).toBe(1));
  expect(seen.frames.map(({ time }) => time)).toEqual([0.05, 0.2, 0.4]);
});

test('resampling gives frames at an even rate', async () => {
  const places = [];
  for await (const { time, bodies } of resample(recordingOf(turning), 10).frames())
    places.push([time, bodies[0].joints[0].position[0]]);
  expect(places).toEqual([0, 0.1, 0.2, 0.3, 0.4].map((time) => [time, expect.closeTo(time, 12)]));
});

test('when a recording loops, stamps keep rising and the filters restart', async () => {
  const stage = new Stage(await elbowsCast(), { kind: 'tracker' });
  const sources = new Sources(stage);
  const out: (Pick<StagedFrame, 'time' | 'stamp'> & { value: number })[] = [];
  stage.on('frame', ({ time, stamp, performances }) =>
    out.push({ time, stamp, value: performances[0].pose.values[1] }),
  );
  sources.choose(sources.add('take', recordingOf(framesOf(0.3, 30, (time) => [bendingRightElbow(5 * time)]))));
  sources.player!.control({ playing: true, speed: 20 });
  await eventually(() => expect(out.length).toBeGreaterThan(20));
  sources.stop();
  stage.close();
  expect(out.slice(10, 20).map(({ time, value }) => [time, value])).toEqual(
    out.slice(0, 10).map(({ time, value }) => [time, value]),
  );
  out.slice(1).forEach(({ stamp }, index) => expect(stamp).toBeGreaterThan(out[index].stamp));
});
