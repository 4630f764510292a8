// Learning, classifying and spotting on files, with the same following and recognition as live.
import { dirname, isAbsolute, join } from 'node:path';
import type { Recording, RecordingOptions } from '../body/recording.js';
import { InputError } from '../errors.js';
import { fileSource } from '../formats/bytes.js';
import { FileSet } from '../formats/file-identity.js';
import { onDisk } from '../formats/file-names.js';
import { readClipList, type ListedClip } from '../formats/gestures/clip-list.js';
import { openRecording } from '../formats/open-recording.js';
import { Capture } from '../gesture/capture.js';
import { Classifier } from '../gesture/classifier.js';
import type { GestureEvent } from '../gesture/event.js';
import type { Movement } from '../gesture/movement.js';
import { NO_GESTURE, type Example, type GestureSet, type TimedBody } from '../gesture/set.js';
import { buildSpottingModel } from '../gesture/model.js';
import { Spotter } from '../gesture/spotter.js';
import { isIdle } from '../gesture/stillness.js';
import { LIMITS } from '../limits.js';
import { Follower } from '../tracking/follower.js';

export interface GestureFileOptions extends RecordingOptions {
  /** Follow only the performer with this id. */
  readonly performer?: string;
  readonly onWarning?: (message: string) => void;
  /** Called with the share of the work that is done. */
  readonly onProgress?: (share: number) => void;
}

/** Times in a list are rounded, so a frame this many seconds outside a clip is inside. */
const SLACK = 0.001;

/** A list that was made on another system may spell a path in its way. */
function pathOf(list: string, { file }: ListedClip): string {
  const place = (name: string): string => (isAbsolute(name) ? name : join(dirname(list), name));
  return onDisk(place(file)) ?? onDisk(place(file.replaceAll('\\', '/'))) ?? place(file);
}

/** The set that the clips of a list teach. `output` is where it will be written. */
export async function learnFromList(
  list: string,
  options: GestureFileOptions & { readonly output?: string } = {},
): Promise<GestureSet> {
  const clips = await readClipList(await fileSource(list), { ...options, labelled: true });
  if (options.output !== undefined)
    new FileSet([list, options.layout, ...clips.map((clip) => pathOf(list, clip))]).refuseAsOutput(options.output);
  if (clips.length > LIMITS.gestureExamples) {
    const cause = `it lists ${clips.length} clips, and a set holds at most ${LIMITS.gestureExamples}`;
    throw new InputError({ file: list, cause, remedy: 'List fewer: a few for each gesture are enough.' });
  }
  if (clips.every(({ label }) => label === NO_GESTURE)) {
    const cause = `every clip is labelled "${NO_GESTURE}", which stands for no gesture`;
    throw new InputError({ file: list, cause, remedy: 'Add a clip of a gesture.' });
  }
  const examples: Example[] = [];
  for await (const [{ label, line }, movement] of movementsOf(list, clips, options)) {
    const example = { name: label, ...movement };
    examples.push(example);
    if (label !== NO_GESTURE && isIdle(example)) {
      options.onWarning?.(
        `${list}, line ${line}: the performer only stands still, so this clip will never be spotted.`,
      );
    }
  }
  return { examples };
}

/** Each clip of a list, with the gesture that it shows. With `closed`, none is rejected. */
export async function classifyList(
  set: GestureSet,
  list: string,
  options: GestureFileOptions & { readonly closed?: boolean } = {},
): Promise<{ file: string; label: string }[]> {
  const clips = await readClipList(await fileSource(list), { ...options, labelled: false });
  const classifier = new Classifier(set.examples);
  const results = [];
  for await (const [{ file }, movement] of movementsOf(list, clips, options)) {
    results.push({ file, label: classifier.classify(movement, options.closed) });
  }
  return results;
}

/** The gestures in a recording, each with the time of the frame at which it would have fired live. */
export async function spotInRecording(
  set: GestureSet,
  recording: Recording,
  options: GestureFileOptions & { readonly builtIn?: boolean } = {},
): Promise<(GestureEvent & { firedAt: number })[]> {
  const spotter = new Spotter(buildSpottingModel(set), { builtIn: options.builtIn ?? false });
  const events = [];
  let id: string | undefined;
  for await (const { body, time } of performerIn(recording, 0, Infinity, options)) {
    if (body.id !== id) spotter.reset();
    id = body.id;
    const event = spotter.push(body, time);
    if (event) events.push({ ...event, firedAt: time });
    options.onProgress?.(time / recording.duration);
  }
  options.onProgress?.(1);
  return [...events, ...spotter.finish().map((event) => ({ ...event, firedAt: recording.duration }))];
}

async function* movementsOf(
  list: string,
  clips: readonly ListedClip[],
  options: GestureFileOptions,
): AsyncGenerator<[ListedClip, Movement]> {
  let recording: Recording | undefined;
  for (const [index, clip] of clips.entries()) {
    const path = pathOf(list, clip);
    const capture = new Capture();
    try {
      if (!recording || clip.file !== clips[index - 1].file) {
        recording = await openRecording(path, options);
        for (const warning of recording.warnings) options.onWarning?.(warning);
      }
      if (clip.start > recording.duration + SLACK) {
        const cause = `the clip starts at ${clip.start} s, and the recording ends at ${recording.duration.toFixed(3)} s`;
        throw new InputError({ file: path, cause, remedy: 'Give times in seconds, and check --fps.' });
      }
      for await (const { body, time } of performerIn(recording, clip.start, clip.end, options)) capture.add(body, time);
      yield [clip, capture.finish(path)];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new InputError({ file: list, place: `line ${clip.line}`, cause: error.message });
    }
    options.onProgress?.((index + 1) / clips.length);
  }
}

async function* performerIn(
  recording: Recording,
  start: number,
  end: number,
  { performer }: GestureFileOptions,
): AsyncGenerator<TimedBody> {
  const follower = new Follower({ slots: 1, only: performer, raw: false, leastConfidence: 0 });
  for await (const frame of recording.frames(Math.max(0, start - SLACK))) {
    if (frame.time > end + SLACK) return;
    const [body] = follower.assign(frame, frame.time);
    if (body) yield { body, time: frame.time };
  }
}
