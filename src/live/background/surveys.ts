// What the page asks about a recording or a character, and takes too long to find out between two frames.
import { openJob, type JobSource } from '../../batch/job.js';
import { ownAnimations } from '../../formats/gltf/own-animations.js';
import { OUTPUT_EXTENSIONS, writerFor } from '../../formats/open-writer.js';
import type { SpottingModel } from '../../gesture/model.js';
import { Spotter } from '../../gesture/spotter.js';
import { least, most } from '../../math/lists.js';
import { DEGREE } from '../../math/scalars.js';
import type { Cast } from '../../pipeline/cast.js';
import { Pipeline, type PipelineOptions } from '../../pipeline/pipeline.js';
import type { OwnAnimation, Timeline } from '../../protocol/show.js';
import type { Character } from '../../rig/character.js';
import { controlsOf } from '../../rig/controls.js';
import { loadCast, remap } from '../../stage/cast.js';

/** Frames of an animation that are offered as poses. */
const MOST_FRAMES = 120;
/** A bone that an animation turns by less than this is not moved by it. */
const STILL = 1 * DEGREE;

/** Where playback has no performer, and the gestures that it spots. */
export async function timelineOf(
  job: JobSource,
  model: SpottingModel,
  options: Omit<PipelineOptions, 'kind'>,
): Promise<Timeline> {
  const recording = await openJob(job);
  // Only the tracking is wanted, so nothing is mapped.
  const unmapped = remap(await loadCast(), { version: 1, rules: [] });
  const pipeline = new Pipeline(unmapped, { ...options, kind: recording.kind });
  const timeline: Timeline = { lost: [], gestures: [] };
  const spotters: Spotter[] = [];
  let gap: Timeline['lost'][number] | undefined;
  for await (const frame of recording.frames()) {
    const tracked = pipeline.process(frame).filter(({ tracking }) => tracking === 'tracked');
    if (gap) gap.end = frame.time;
    if (tracked.length > 0) gap = undefined;
    else if (!gap) timeline.lost.push((gap = { start: frame.time, end: frame.time }));
    for (const { slot, id } of tracked) {
      const body = frame.bodies.find((one) => one.id === id);
      const found = body && (spotters[slot] ??= new Spotter(model)).push(body, frame.time);
      if (found) timeline.gestures.push({ name: found.name, start: found.start, end: found.end });
    }
  }
  return timeline;
}

/** The extensions of the formats that can hold a character. Each writer is asked, and refuses if it cannot. */
export async function formatsFor({ character, plan }: Cast): Promise<string[]> {
  const { channels, humanoid } = plan;
  const motion = { name: 'trial', character, channels, bones: humanoid?.bones, frameCount: 2, duration: 1, warn() {} };
  const fitting: string[] = [];
  for (const extension of OUTPUT_EXTENSIONS) {
    const file = `trial${extension}`;
    await writerFor(file)
      .then((open) => open({ write: () => Promise.resolve() }, { ...motion, file, kind: 'clip' }))
      .then(() => fitting.push(extension))
      .catch(() => {});
  }
  return fitting;
}

/** A character's own animations, as values for the sliders of the bones that they move. */
export async function animationsOf(character: Character): Promise<OwnAnimation[]> {
  const { rig, bones } = character;
  const controls = controlsOf(rig, { root: false, rotations: bones, translations: [] }).slice(-3 * bones.length);
  const animations = (await ownAnimations(character)).map(async ({ name, clip }) => {
    const step = Math.ceil(clip.frameCount / MOST_FRAMES);
    const frames: number[][] = [];
    let index = 0;
    for await (const { pose } of clip.keys())
      if (index++ % step === 0) frames.push(controls.map((one) => one.read(pose)));
    const isMoving = (at: number): boolean => {
      const values = frames.map((frame) => frame[at]);
      return most(values) - least(values) > STILL;
    };
    const moved = bones.map((_node, bone) => [0, 1, 2].some((axis) => isMoving(3 * bone + axis)));
    const isKept = (_value: unknown, at: number): boolean => moved[Math.floor(at / 3)];
    return {
      name,
      bones: bones.filter((_node, bone) => moved[bone]).map((node) => rig.names[node]),
      controls: controls.filter(isKept).map((one) => one.name),
      frames: frames.map((frame) => frame.filter(isKept).map((value) => Number(value.toFixed(4)))),
    };
  });
  return Promise.all(animations);
}
