// The pipeline's own stages, with look-ahead between them. A tracker's recording is read three times: for what is usual
// in it, for its calibration and its good span, and to perform it.
import { cloneBody, type Body } from '../body/body.js';
import type { Recording } from '../body/recording.js';
import { InputError } from '../errors.js';
import { Animator } from '../pipeline/animator.js';
import type { Cast, Performance } from '../pipeline/cast.js';
import type { PipelineOptions } from '../pipeline/pipeline.js';
import { Measures } from '../tracking/measures.js';
import { Tracking, type Hindsight } from '../tracking/tracking.js';
import { followed, frameOf, type Followed } from './followed.js';
import { JunkFinder, usualTraits, withoutJunk, type GoodSpan } from './junk.js';
import { smoothed } from './smooth.js';
import { windowsOf, type Window } from './windows.js';

type Options = Omit<PipelineOptions, 'kind'> & { readonly onWarning?: (message: string) => void };

/** In seconds: the width of the smoothing, how late the live detector finds a contact, and the width of its easing. */
const FOR_KIND = {
  clip: { smoothing: 0.035, lateness: 0.015, easing: 0.015 },
  tracker: { smoothing: 0.085, lateness: 0.07, easing: 0.03 },
};
/** Junk that is shorter than this many seconds is not worth a note. */
const NOTEWORTHY = 0.1;

/** One frame after Tracking, kept until the contacts around it are known. */
interface Tracked extends Omit<Followed, 'bodies'> {
  readonly slots: readonly (Omit<Performance, 'pose'> & {
    neutral: Body;
    camera: Measures['camera'];
    contacts: number[];
  })[];
}

async function survey(
  recording: Recording,
  options: Options,
): Promise<Hindsight & { spans: (GoodSpan | undefined)[] }> {
  const usual = await usualTraits(followed(recording, options), recording.frameCount);
  const tracking = new Tracking({ ...options, kind: recording.kind, mirror: false });
  const finders = tracking.tracks.map((_, slot) => new JunkFinder(usual[slot]));
  for await (const frame of followed(recording, options)) {
    const bodies = frame.bodies.map((body, slot) => (finders[slot].observe(frame.time, body) ? body : undefined));
    tracking.process(frameOf({ ...frame, bodies }));
  }
  return {
    sensor: tracking.placement?.pose,
    neutrals: tracking.tracks.map(({ calibration, measures }) =>
      calibration.state === 'done' ? measures.neutralBody : undefined,
    ),
    spans: finders.map((finder) => finder.finish()),
  };
}

function noteJunk({ name, duration }: Recording, { first, last }: GoodSpan, warn: Options['onWarning']): void {
  const ends = [
    first.time > NOTEWORTHY && `before ${first.time.toFixed(1)} s`,
    duration - last.time > NOTEWORTHY && `after ${last.time.toFixed(1)} s`,
  ].filter(Boolean);
  if (ends.length > 0)
    warn?.(`${name}: tracking is poor or lost ${ends.join(' and ')}, so the nearest good pose is held there.`);
}

async function* tracked(frames: AsyncIterable<Followed>, tracking: Tracking): AsyncGenerator<Tracked> {
  for await (const frame of frames) {
    tracking.process(frameOf(frame));
    const slots = tracking.tracks.map(({ id, state, body, measures: { neutralBody, camera, feet } }, slot) => ({
      slot,
      id,
      tracking: state,
      body: cloneBody(body),
      neutral: neutralBody,
      camera,
      contacts: feet.both.map(({ contact }) => contact),
    }));
    yield { time: frame.time, source: frame.source, slots };
  }
}

/** A Gaussian mean of one foot's contact, around the time at which the live detector would have found it. */
function contactAt(
  { items, at }: Window<Tracked>,
  slot: number,
  side: number,
  { lateness, easing }: typeof FOR_KIND.clip,
): number {
  let [sum, total] = [0, 0];
  for (const { time, slots } of items) {
    const weight = Math.exp(-(((time - items[at].time - lateness) / easing) ** 2) / 2) + 1e-12;
    sum += weight * slots[slot].contacts[side];
    total += weight;
  }
  return sum / total;
}

export async function* performCleanly(
  recording: Recording,
  cast: Cast,
  options: Options,
): AsyncGenerator<Omit<Followed, 'bodies'> & { sensor: Tracking['placement']; performances: Performance[] }> {
  if (options.raw) throw new InputError({ cause: '"clean" and "raw" ask for opposite things', remedy: 'Keep one.' });
  const { kind } = recording;
  const widths = FOR_KIND[kind];
  const hindsight = kind === 'tracker' ? await survey(recording, options) : undefined;
  for (const span of hindsight?.spans ?? []) if (span) noteJunk(recording, span, options.onWarning);
  const frames = hindsight ? withoutJunk(followed(recording, options), hindsight.spans) : followed(recording, options);
  const tracking = new Tracking({ ...options, kind }, hindsight);

  const animators = tracking.tracks.map(() => new Animator(cast, new Measures(), { raw: false }));
  let last = 0;
  for await (const window of windowsOf(
    tracked(smoothed(frames, widths.smoothing), tracking),
    widths.lateness + 3 * widths.easing,
  )) {
    const { time, source, slots } = window.items[window.at];
    const performances = slots.map(({ slot, id, tracking: state, body, neutral, camera }): Performance => {
      const { measures, pose } = animators[slot];
      if (neutral !== measures.neutralBody) measures.setNeutral(neutral);
      measures.camera = camera;
      measures.update(body, time - last, kind === 'tracker');
      measures.feet.both.forEach((foot, side) => (foot.contact = contactAt(window, slot, side, widths)));
      animators[slot].move(time, source.robot);
      return { slot, id, tracking: animators[slot].isReplaying ? 'tracked' : state, body, pose };
    });
    last = time;
    yield { time, source, sensor: tracking.placement, performances };
  }
}
