import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Frame } from '../body/body.js';
import { frameBetween } from '../body/interpolate.js';
import type { Recording } from '../body/recording.js';
import { clamp } from '../math/scalars.js';
import type { Playback } from '../protocol/status.js';

export interface PlayerListener {
  frame(frame: Frame): Promise<void> | void;
  /** A frame from just before a seek's time, to be taken in and not shown. */
  leadIn?(frame: Frame): void;
  /** The next frame does not continue the last: there was a seek or a loop. */
  jump(): void;
  /** Playing has stopped by itself, at the end or on an error. */
  end(error?: unknown): void;
}

export type Marks = Pick<Playback, 'start' | 'end'>;

/** A player that falls this many milliseconds behind carries on from there, instead of racing to catch up. */
const MOST_DELAY = 500;
/**
 * Seconds before a seek's time that are run through unseen, so that it shows what playing up to it would. A tracker's
 * ghost takes one to notice and another two to come to rest. A clip has only the solver and its feet to settle.
 */
const LEAD_IN = { tracker: 4, clip: 1 };
/** Within this many seconds of the start, so is all that was skipped, since calibration may happen anywhere in it. */
const CALIBRATING = 60;
/** Seconds between the last frame and the first, in a loop. */
const LOOP_GAP = 1 / 30;

/** Plays a recording by the clock. */
export class Player {
  readonly state: Playback;
  private run = new AbortController();
  /** Whether the frame at `state.time` has been given. */
  private shown = false;
  /** Every frame up to this time has been given at least once. */
  private reached = 0;
  private onShown: (() => void) | undefined;

  constructor(
    readonly recording: Recording,
    private readonly listener: PlayerListener,
    { speed = 1, loop = true, start, end }: Partial<Playback> = {},
  ) {
    this.state = { time: start ?? 0, duration: recording.duration, playing: false, speed, loop, start, end };
  }

  /** Starts, pauses, seeks, or changes the speed or looping. It resolves once the frame at its time is shown. */
  control(change: Partial<Omit<Playback, 'duration'>>): Promise<void> {
    const { state } = this;
    const rewind = change.playing && state.time >= Math.min(state.duration, state.end ?? Infinity) && this.shown;
    const time = change.time ?? (rewind ? (state.start ?? 0) : undefined);
    state.playing = change.playing ?? state.playing;
    state.speed = change.speed ?? state.speed;
    state.loop = change.loop ?? state.loop;
    if (time !== undefined) this.jumpTo(clamp(time, 0, state.duration));
    this.stop();
    const { signal } = (this.run = new AbortController());
    return new Promise((resolve) => {
      this.onShown = resolve;
      if (this.shown) resolve();
      void this.play(signal)
        .catch((error: unknown) => {
          if (signal.aborted) return;
          state.playing = false;
          this.listener.end(error);
        })
        .then(resolve);
    });
  }

  /** While it is paused, gives the present frame once more, for a change in how frames are treated. */
  async showAgain(): Promise<void> {
    if (!this.state.playing) await this.control({ time: this.state.time });
  }

  stop(): void {
    this.run.abort();
  }

  private jumpTo(time: number): void {
    this.state.time = time;
    this.shown = false;
    this.listener.jump();
  }

  private async play(signal: AbortSignal): Promise<void> {
    const { state } = this;
    while (state.playing || !this.shown) {
      await this.playToEnd(signal);
      signal.throwIfAborted();
      if (!state.playing) return;
      if (!state.loop) {
        state.playing = false;
        state.time = Math.min(state.duration, state.end ?? Infinity);
        return this.listener.end();
      }
      await sleep((LOOP_GAP * 1000) / state.speed, undefined, { signal });
      this.jumpTo(Math.min(state.duration, state.start ?? 0));
    }
  }

  private async playToEnd(signal: AbortSignal): Promise<void> {
    const { state } = this;
    const from = state.time;
    let previous: Frame | undefined;
    /** When, by the clock, the recording was at `from`. */
    let start: number | undefined;
    let begun = false;
    const { kind } = this.recording;
    const known = kind === 'tracker' && from < CALIBRATING ? Math.min(from, this.reached) : from;
    const first = this.shown ? from : Math.max(0, known - LEAD_IN[kind]);
    for await (const frame of this.recording.frames(first)) {
      signal.throwIfAborted();
      if (first <= this.reached) this.reached = Math.max(this.reached, frame.time);
      if (!begun && (frame.time < from || (this.shown && frame.time === from))) {
        if (!this.shown) this.listener.leadIn?.(frame);
        previous = frame;
        continue;
      }
      begun = true;
      if (!this.shown && previous && frame.time > from) await this.give(frameBetween(previous, frame, from));
      // From past the out mark, it plays on to the end.
      const isOut = state.end !== undefined && from <= state.end && frame.time > state.end;
      if (this.shown && (!state.playing || isOut)) return;
      const offset = ((frame.time - from) * 1000) / state.speed;
      start ??= performance.now();
      const wait = this.shown ? start + offset - performance.now() : 0;
      if (wait < -MOST_DELAY || !this.shown) start = performance.now() - offset;
      await (wait >= 1 ? sleep(wait, undefined, { signal }) : nextTurn(undefined, { signal }));
      await this.give(frame);
    }
    this.shown = true;
  }

  private give(frame: Frame): Promise<void> | void {
    this.state.time = frame.time;
    this.shown = true;
    this.onShown?.();
    return this.listener.frame(frame);
  }
}
