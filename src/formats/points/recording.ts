// What tables and JSON share: from a stream of stamped people to a Recording.
import type { Body, Frame } from '../../body/body.js';
import { DEFAULT_FPS, type Recording, type RecordingOptions, type SourceKind } from '../../body/recording.js';
import { InputError } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import type { ByteSource } from '../bytes.js';
import { nobodyTracked } from './best-reading.js';
import { Clock, guessTimeUnit, risesOf } from './clock.js';
import { UNIT_WORDS, type TimeUnit } from './units.js';

export type Warn = (message: string) => void;

export interface StampedFrame<Person> {
  /** In the file's own unit; NaN where it has none. */
  readonly stamp: number;
  /** Only those who are tracked. */
  readonly people: readonly Person[];
}

export interface FrameSource<Person> {
  readonly format: string;
  readonly kind?: SourceKind;
  readonly tracker?: string;
  /** 'time' is a time in an unstated unit. Without either, the stamps may also be frame numbers. */
  readonly timeUnit?: TimeUnit | 'time';
  /** Reads the file from its start, in batches. */
  read(warn: Warn): AsyncIterable<readonly StampedFrame<Person>[]>;
  /** Settles how people become bodies, from some who are spread over the start of the file. */
  settle(sample: readonly Person[]): Pick<Recording, 'assumed' | 'unusedJoints'> & { bodyOf(person: Person): Body };
}

/** Collects a file's warnings, each once and under the file's name. */
export function warningsFor(file: string): { warnings: string[]; warn: Warn } {
  const warnings: string[] = [];
  const warn: Warn = (message) => {
    const text = `${file}: ${message}.`;
    if (warnings.length < 20 && !warnings.includes(text)) warnings.push(text);
  };
  return { warnings, warn };
}

const OPENING_FRAMES = 600;
/** A recording of up to this many frames is kept once it is read. */
const KEPT_FRAMES = 1000;

export async function openFrames<Person>(
  { name }: ByteSource,
  source: FrameSource<Person>,
  { fps = DEFAULT_FPS }: RecordingOptions,
  { warnings, warn }: ReturnType<typeof warningsFor>,
): Promise<Recording> {
  const kept: StampedFrame<Person>[] = [];
  const sample: Person[] = [];
  let frameCount = 0;
  let timing: Timing | undefined;
  let clock: Clock | undefined;
  let duration = 0;
  const startClock = (): Timing => {
    const settled = settleTiming(
      kept.map(({ stamp }) => stamp),
      source.timeUnit,
      fps,
    );
    clock = settled.createClock();
    for (const [index, { stamp }] of kept.entries()) duration = clock.next(settled.stampOf(stamp, index));
    return settled;
  };
  for await (const batch of source.read(warn)) {
    for (const frame of batch) {
      if (frame.people.length > LIMITS.bodiesPerFrame) {
        const cause = `it holds more than the limit of ${LIMITS.bodiesPerFrame} people`;
        throw new InputError({
          file: name,
          place: `frame ${frameCount + 1}`,
          cause,
          remedy: 'Check its times and ids.',
        });
      }
      if (sample.length < OPENING_FRAMES) sample.push(...frame.people);
      if (frameCount < KEPT_FRAMES) kept.push(frame);
      else {
        timing ??= startClock();
        duration = clock?.next(timing.stampOf(frame.stamp, frameCount)) ?? 0;
      }
      frameCount++;
    }
  }
  if (sample.length === 0) throw nobodyTracked(name);
  const { createClock, stampOf, description } = timing ?? startClock();
  if (clock?.reversals) warn('its times run backwards in places; the frames play in the order of the file');
  if (frameCount > KEPT_FRAMES) kept.length = 0;
  const settled = source.settle(sample);
  return {
    name,
    format: source.format,
    kind: source.kind ?? 'tracker',
    frameCount,
    duration,
    assumed: { ...settled.assumed, times: description },
    unusedJoints: settled.unusedJoints,
    warnings,
    async *frames(from = 0): AsyncGenerator<Frame> {
      const playing = createClock();
      let index = 0;
      for await (const batch of kept.length > 0 ? [kept] : source.read(() => {})) {
        for (const { stamp, people } of batch) {
          const time = playing.next(stampOf(stamp, index++));
          if (time >= from - 1e-9)
            yield { time, bodies: people.map((person) => settled.bodyOf(person)), tracker: source.tracker };
        }
      }
    },
  };
}

interface Timing {
  readonly description: string;
  readonly stampOf: (stamp: number, index: number) => number;
  readonly createClock: () => Clock;
}

function settleTiming(opening: readonly number[], stated: FrameSource<unknown>['timeUnit'], fps: number): Timing {
  // Stamps that seldom rise, such as whole seconds, cannot place the frames.
  const timed =
    risesOf(opening).length > 0.2 * (opening.filter(Number.isFinite).length - 1) && opening.some(Number.isFinite);
  const unit = !timed ? 'frames' : stated === undefined || stated === 'time' ? guessTimeUnit(opening, !stated) : stated;
  const stampOf = (stamp: number, index: number): number => (timed ? stamp : index);
  const stamps = opening.map(stampOf);
  const rate = unit === 'frames' ? `, at ${fps} frames a second` : '';
  return {
    stampOf,
    createClock: () => new Clock(unit, fps, stamps),
    description: `${timed ? UNIT_WORDS[unit] : 'none'}${rate}`,
  };
}
