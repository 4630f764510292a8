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
import { loadCast } from '../../src/stage/cast.js';
import {
  bendingRightElbow,
  elbowsCast,
  framesOf,
  needBag,
  perform,
  person,
  readFrames,
  turn,
} from '../support/performing.js';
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
    void player.control({ playing: true, speed: 10 });
    await eventually(() => expect(seen.ended).toBe(round));
  }
  expect(seen.frames.map(({ time }) => time)).toEqual([0, 0.2, 0.4, 0, 0.2, 0.4]);
});

test('a seek between frames shows positions interpolated linearly and rotations by SLERP, and playing goes on from there', async () => {
  const { player, seen } = playerOf(turning);
  void player.control({ time: 0.05 });
  await eventually(() => expect(seen.frames).toHaveLength(1));
  const { position, rotation } = seen.frames[0].bodies[0].joints[JOINT.pelvis];
  expect(position[0]).toBeCloseTo(0.05, 12);
  expect(angleBetweenRotations(rotation, turn([0, 0, 1], 0.25))).toBeLessThan(1e-9);
  void player.control({ playing: true, speed: 10 });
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
  sources.cue('take', recordingOf(framesOf(0.3, 30, (time) => [bendingRightElbow(5 * time)])));
  void sources.player!.control({ playing: true, speed: 20 });
  await eventually(() => expect(out.length).toBeGreaterThan(20));
  sources.stop();
  stage.close();
  expect(out.slice(10, 20).map(({ time, value }) => [time, value])).toEqual(
    out.slice(0, 10).map(({ time, value }) => [time, value]),
  );
  out.slice(1).forEach(({ stamp }, index) => expect(stamp).toBeGreaterThan(out[index].stamp));
});

async function cued(recording: Parameters<Sources['cue']>[1], marks = {}, cast = elbowsCast()) {
  const stage = new Stage(await cast, { kind: 'tracker' });
  const sources = new Sources(stage);
  onTestFinished(() => (sources.stop(), stage.close()));
  sources.cue('take', recording, marks);
  return { stage, player: sources.player! };
}

test("a seek shows what playback shows, in the performance and in the tracker's ghost", async (context) => {
  const frames = await readFrames(needBag(context));
  const { columns, tracking } = perform(await loadCast(), frames);
  for (const seconds of [9, 14]) {
    const { stage, player } = await cued(recordingOf(frames), {}, loadCast());
    const index = frames.findIndex(({ time }) => time >= seconds);
    await player.control({ time: frames[index].time });
    const [shown] = stage.latest.performances;
    expect(shown.tracking).toBe(tracking[index]);
    expect([...shown.pose.values]).toEqual(
      stage.cast.character.rig.joints.map(({ name }) => expect.closeTo(columns[name][index], 3)),
    );
  }
  expect(tracking.at(-1)).toBe('lost');
});

test('playback loops between its marks', async () => {
  const { stage, player } = await cued(recordingOf(framesOf(1, 10, () => [person()])), { start: 0.3, end: 0.5 });
  const times: number[] = [];
  stage.on('frame', ({ time }) => times.push(time));
  await player.control({ playing: true, speed: 20 });
  await eventually(() => expect(times.slice(0, 6)).toEqual([0.3, 0.4, 0.5, 0.3, 0.4, 0.5]));
});

test('while paused the mirror shows at once, and leaving manual mode goes back to a frozen pose', async () => {
  const { stage, player } = await cued(recordingOf(framesOf(1, 10, () => [bendingRightElbow(1.5)])));
  const shown = () => stage.latest.performances[0].pose.values[0];
  await player.control({ time: 0 });
  const straight = shown();
  stage.pipeline.mirror = true;
  await player.showAgain();
  const mirrored = shown();
  expect(mirrored - straight).toBeGreaterThan(1);

  stage.setFrozen(true);
  stage.setManual({ left: -0.5 });
  await eventually(() => expect(shown()).toBe(-0.5));
  stage.setManual(undefined);
  await eventually(() => expect(shown()).toBe(mirrored));
});
