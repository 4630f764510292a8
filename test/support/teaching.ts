import { cloneBody } from '../../src/body/body.js';
import { openRecording } from '../../src/formats/open-recording.js';
import { measuresOf } from '../../src/mapping/examples/measures.js';
import { mean, spread } from '../../src/math/lists.js';
import { Pipeline } from '../../src/pipeline/pipeline.js';
import { loadCast, remap } from '../../src/stage/cast.js';

// Its rules alone: with `root`, its legs also take steps, which no one pose decides.
const whole = await loadCast();
const stand = remap(whole, { version: 1, rules: whole.plan.mapping.rules });
const names = stand.character.rig.joints.map(({ name }) => name);

async function performed(path: string, cast) {
  const recording = await openRecording(path);
  const pipeline = new Pipeline(cast, { kind: recording.kind });
  const frames = [];
  for await (const frame of recording.frames()) {
    const [{ body, pose, tracking }] = pipeline.process(frame);
    // A CMU clip opens with a frame of T-pose, from which the stand needs a moment.
    if (tracking === 'tracked' && frame.time > 0.5) frames.push({ body: cloneBody(body), values: [...pose.values] });
  }
  return frames;
}

const differences = (a: number[], b: ArrayLike<number>) => a.map((value, at) => Math.abs(value - b[at]));
const fastest = (frames) =>
  Math.max(...frames.slice(1).map(({ values }, at) => Math.max(...differences(values, frames[at].values))));

/** Teaches the stand its own rules from 12 poses of a clip. */
export async function teachStand(lesson: string) {
  const chosen = spread(await performed(lesson, stand), 12);
  const poses = chosen.map(({ body, values }) => ({
    body: measuresOf(body),
    values: Object.fromEntries(names.map((name, at) => [name, values[at]])),
  }));
  const cast = remap(stand, { version: 1, rules: [], examples: { poses } });
  const poseFor = (body) =>
    new Pipeline(cast, { kind: 'clip', raw: true }).process({ time: 0, bodies: [body] })[0].pose;
  const meanPose = names.map((_name, at) => mean(chosen.map(({ values }) => values[at])));
  return {
    worstExample: Math.max(...chosen.flatMap(({ body, values }) => differences(values, poseFor(body).values))),
    /** How many times nearer to the rules it is than the mean pose, and its largest step over theirs. */
    async tryOn(trial: string) {
      const [wanted, got] = [await performed(trial, stand), await performed(trial, cast)];
      const errorOf = (poseAt: (frame: number) => number[]) =>
        Math.sqrt(
          mean(wanted.flatMap(({ values }, frame) => differences(values, poseAt(frame)).map((gap) => gap ** 2))),
        );
      return {
        gain: errorOf(() => meanPose) / errorOf((frame) => got[frame].values),
        steps: fastest(got) / fastest(wanted),
      };
    },
  };
}
