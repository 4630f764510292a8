import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Frame } from '../body/body.js';
import { frameBetween } from '../body/interpolate.js';
import type { Recording } from '../body/recording.js';
import { clamp } from '../math/scalars.js';
import type { Playback } from '../protocol/status.js';

export interface PlayerListener {
  frame(frame: Frame): Promise<void> | void;
  /** The next frame does not continue the last: there was a seek or a loop. */
  jump(): void;
  /** Playing has stopped by itself, at the end or on an error. */
  end(error?: unknown): void;
}

/** A player that falls this many milliseconds behind carries on from there, instead of racing to catch up. */
const MOST_DELAY = 500;
/** How far before a seek's time, in seconds, the frame to interpolate from is looked for. */
const LOOK_BACK = 0.5;
/** Seconds between the last frame and the first, in a loop. */
const LOOP_GAP = 1 / 30;

/** Plays a recording by the clock. */
export class Player {
  readonly state: Playback;
  private run = new AbortController();
  /** Whether the frame at `state.time` has been given. */
  private shown = false;

  constructor(
    readonly recording: Recording,
    private readonly listener: PlayerListener,
    { speed = 1, loop = true } = {},
  ) {
    this.state = { time: 0, duration: recording.duration, playing: false, speed, loop };
  }

  /** Starts, pauses, seeks, or changes the speed or looping. */
  control(change: Partial<Omit<Playback, 'duration'>>): void {
    const { state } = this;
    const rewind = change.playing && state.time >= state.duration && this.shown;
    const time = change.time ?? (rewind ? 0 : undefined);
    state.playing = change.playing ?? state.playing;
    state.speed = change.speed ?? state.speed;
    state.loop = change.loop ?? state.loop;
    if (time !== undefined) this.jumpTo(clamp(time, 0, state.duration));
    this.stop();
    const { signal } = (this.run = new AbortController());
    this.play(signal).catch((error: unknown) => {
      if (signal.aborted) return;
      state.playing = false;
      this.listener.end(error);
    });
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
        state.time = state.duration;
        return this.listener.end();
      }
      await sleep((LOOP_GAP * 1000) / state.speed, undefined, { signal });
      this.jumpTo(0);
    }
  }

  private async playToEnd(signal: AbortSignal): Promise<void> {
    const { state } = this;
    const from = state.time;
    let previous: Frame | undefined;
    /** When, by the clock, the recording was at `from`. */
    let start: number | undefined;
    let begun = false;
    for await (const frame of this.recording.frames(Math.max(0, from - LOOK_BACK))) {
      signal.throwIfAborted();
      if (!begun && (frame.time < from || (this.shown && frame.time === from))) {
        previous = frame;
        continue;
      }
      begun = true;
      if (!this.shown && previous && frame.time > from) await this.give(frameBetween(previous, frame, from));
      if (this.shown && !state.playing) return;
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
    return this.listener.frame(frame);
  }
}
