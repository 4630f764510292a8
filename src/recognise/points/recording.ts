// What tables and JSON share: from a stream of stamped people to a Recording.
import type { Body, Frame } from '../../body/body.js';
import type { Recording, SourceKind } from '../../body/recording.js';
import { InputError } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import type { Clock } from './clock.js';
import type { Context, Warn } from './context.js';
import { nobodyTracked } from './refusals.js';
import { paceWatcher, settleTiming, type TimeHint, type Timing } from './timing.js';

export interface StampedFrame<Person> {
  /** In the file's own unit; NaN where it has none. */
  readonly stamp: number;
  /** Where it starts in the file, as `read` takes it. */
  readonly mark: number;
  /** Only those who are tracked. */
  readonly people: readonly Person[];
}

export interface FrameSource<Person> {
  readonly format: string;
  readonly kind?: SourceKind;
  readonly tracker?: string;
  readonly times?: TimeHint;
  /** Reads the file in batches. What comes before the frame at `mark` is passed over without being parsed. */
  read(warn: Warn, mark?: number): AsyncIterable<readonly StampedFrame<Person>[]>;
  /** Is shown each frame's first person in the first pass, and throws at damage. Frames count from 1. */
  watch?(person: Person, frame: number): void;
  /** Settles how people become bodies, from the first of them. */
  settle(sample: readonly Person[]): Pick<Recording, 'assumed' | 'unusedJoints'> & { bodyOf(person: Person): Body };
}

/** How many frames settle the timing, and how many people the axes. A recording no longer than this is kept whole. */
const OPENING_FRAMES = 600;
const FRAMES_PER_BOOKMARK = 300;
const SAME_TIME = 1e-9;

/** A frame from which reading can go on, and the clock just before it. */
interface Bookmark {
  readonly mark: number;
  readonly clock: Clock;
}

interface Survey<Person> {
  readonly opening: readonly StampedFrame<Person>[];
  readonly sample: readonly Person[];
  readonly frameCount: number;
  readonly duration: number;
  readonly timing: Timing;
  readonly bookmarks: readonly Bookmark[];
}

/** The first pass, which also finds any damage before a frame is given out. */
async function survey<Person>(source: FrameSource<Person>, { file, fps, warn }: Context): Promise<Survey<Person>> {
  const opening: StampedFrame<Person>[] = [];
  const sample: Person[] = [];
  const bookmarks: Bookmark[] = [];
  const startClock = (): { timing: Timing; clock: Clock } => {
    const timing = settleTiming(
      opening.map(({ stamp }) => stamp),
      source.times ?? {},
      fps,
    );
    if (timing.doubt) warn(timing.doubt);
    const clock = timing.createClock();
    for (const { stamp } of opening) clock.next(stamp);
    return { timing, clock };
  };
  let running: ReturnType<typeof startClock> | undefined;
  let frameCount = 0;
  const watchPace = paceWatcher(warn);
  for await (const batch of source.read(warn)) {
    for (const frame of batch) {
      frameCount++;
      if (frame.people.length > LIMITS.bodiesPerFrame) {
        const cause = `it holds more than the limit of ${LIMITS.bodiesPerFrame} people`;
        throw new InputError({ file, place: `frame ${frameCount}`, cause, remedy: 'Check its times and ids.' });
      }
      if (frame.people.length > 0) source.watch?.(frame.people[0], frameCount);
      watchPace(frame.stamp, frameCount);
      if (sample.length < OPENING_FRAMES) sample.push(...frame.people);
      if (frameCount <= OPENING_FRAMES) {
        opening.push(frame);
        continue;
      }
      const { clock } = (running ??= startClock());
      if (frameCount % FRAMES_PER_BOOKMARK === 1) bookmarks.push({ mark: frame.mark, clock: clock.copy() });
      clock.next(frame.stamp);
    }
  }
  if (sample.length === 0) throw nobodyTracked(file);
  const { timing, clock } = running ?? startClock();
  if (clock.reversals > 0) warn('its times run backwards in places; the frames play in the order of the file');
  return { opening, sample, frameCount, duration: clock.time, timing, bookmarks };
}

export async function openFrames<Person>(source: FrameSource<Person>, context: Context): Promise<Recording> {
  const { opening, sample, frameCount, duration, timing, bookmarks } = await survey(source, context);
  const settled = source.settle(sample);
  const whole = opening.length === frameCount ? [opening] : undefined;
  return {
    name: context.file,
    format: source.format,
    kind: source.kind ?? 'tracker',
    frameCount,
    duration,
    assumed: { ...settled.assumed, times: timing.description },
    unusedJoints: settled.unusedJoints,
    warnings: context.warnings,
    async *frames(from = 0): AsyncGenerator<Frame> {
      const start = bookmarks.findLast(({ clock }) => clock.time < from - SAME_TIME);
      const clock = start?.clock.copy() ?? timing.createClock();
      for await (const batch of whole ?? source.read(() => {}, start?.mark)) {
        for (const { stamp, people } of batch) {
          const time = clock.next(stamp);
          if (time >= from - SAME_TIME)
            yield { time, bodies: people.map((person) => settled.bodyOf(person)), tracker: source.tracker };
        }
      }
    },
  };
}

/** Makes frames of rows that hold a person each. A frame ends where the stamp changes or an id comes again. */
export async function* framesOfRows<Person>(
  batches: AsyncIterable<readonly (StampedFrame<Person> & { readonly id?: string })[]>,
  hasStamps: boolean,
): AsyncGenerator<StampedFrame<Person>[]> {
  let frame: { stamp: number; mark: number; people: Person[] } | undefined;
  const ids = new Set<string | undefined>();
  for await (const rows of batches) {
    const batch: StampedFrame<Person>[] = [];
    for (const { stamp, mark, id, people } of rows) {
      if (!frame || id === undefined || ids.has(id) || ids.has(undefined) || (hasStamps && stamp !== frame.stamp)) {
        if (frame) batch.push(frame);
        frame = { stamp, mark, people: [] };
        ids.clear();
      }
      ids.add(id);
      frame.people.push(...people);
    }
    yield batch;
  }
  if (frame) yield [frame];
}
