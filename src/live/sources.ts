import type { Frame } from '../body/body.js';
import type { Recording, SourceKind } from '../body/recording.js';
import { InputError, messageOf } from '../errors.js';
import type { BackgroundRecording } from './background/recording.js';
import { clock } from './meter.js';
import { Player, type Marks, type PlayerListener } from './player.js';
import type { Stage } from './stage.js';

export const WEBSOCKET = 'ws';
export const WEBCAM = 'webcam';

/** A sender of this many frames keeps the stage until it has been silent for this many seconds. */
const STREAM_FRAMES = 10;
const STREAM_SILENCE = 0.5;
/** Two senders that are each heard within this many seconds are both sending. */
const SLOWEST_STREAM = 3;
/** Seconds, on the sender's clock. */
const LONGEST_RECONNECTION = 10;

/** Someone who sends frames to `/ws/skeleton`. */
export interface Sender {
  readonly open: boolean;
}

/** The ROS or VMC source that `serve` was started with. */
export interface LinkedSource {
  readonly name: string;
  /** As the user wrote it. */
  readonly address: string;
  readonly kind: SourceKind;
}

/** Which source has the stage. */
export class Sources {
  current = WEBSOCKET;
  player: Player | undefined;
  link: LinkedSource | undefined;
  private recording: (Recording & Partial<BackgroundRecording>) | undefined;
  /** The present sender, with its last frame's time, when that came by our clock, and how many it has sent. */
  private feed: { sender: Sender; time: number; heardAt: number; frames: number } | undefined;
  /** Senders from whom a person has taken the stage. They do not take it back by themselves. */
  private readonly ousted = new WeakSet<Sender>();
  /** When each sender's last frame came, whether or not it was taken. */
  private readonly triedAt = new WeakMap<Sender, number>();

  constructor(private readonly stage: Stage) {
    stage.linked = false;
  }

  /** The present source, as `serve` would be given it. */
  get address(): string {
    return this.current === this.link?.name ? this.link.address : this.current;
  }

  namesWith(recordings: readonly string[]): string[] {
    return [...(this.link ? [this.link.name] : []), ...recordings, WEBCAM, WEBSOCKET];
  }

  /** Gives the stage to the link or to senders. The character rests until they send. */
  choose(name: string): void {
    this.change(name, name === this.link?.name ? this.link.kind : 'tracker');
    this.stage.glide();
  }

  /** Gives the stage to a recording, which waits until its player is told to play. */
  cue(name: string, recording: Recording & Partial<BackgroundRecording>, marks: Marks = {}): void {
    const { stage } = this;
    this.change(name, recording.kind, recording);
    const listener: PlayerListener = {
      frame: (frame) => stage.perform(frame, { live: false }),
      leadIn: (frame) => void stage.pipeline.process(frame),
      jump: () => stage.restart(),
      end: (error) => stage.report('source', error === undefined ? undefined : messageOf(error)),
    };
    this.player = new Player(recording, listener, marks);
  }

  /** Takes a frame from `/ws/skeleton`. It takes the stage from a recording, but not from a live link. */
  receive(frame: Frame, kind: SourceKind, sender: Sender): void {
    if (this.stage.linked) {
      throw new InputError({
        cause: `the source is ${this.current}`,
        remedy: `Choose "${WEBSOCKET}" on the dashboard first.`,
      });
    }
    if (this.player) {
      if (this.ousted.has(sender)) return;
      this.change(WEBSOCKET, 'tracker');
    }
    const { feed } = this;
    const now = clock();
    const continues = feed !== undefined && frame.time >= feed.time && frame.time - feed.time < LONGEST_RECONNECTION;
    const isNew = feed !== undefined && feed.sender !== sender;
    const triedAt = this.triedAt.get(sender);
    this.triedAt.set(sender, now);
    if (isNew && feed.sender.open) {
      // A newcomer may follow a sender of a few frames, but two that both go on must not take turns.
      const isStreaming =
        now - feed.heardAt < STREAM_SILENCE && (feed.frames >= STREAM_FRAMES || triedAt !== undefined);
      const isAlternating = triedAt !== undefined && feed.heardAt > triedAt && now - feed.heardAt < SLOWEST_STREAM;
      if (isStreaming || isAlternating)
        throw new InputError({ cause: 'another sender has the stage', remedy: 'Stop that one first.' });
    }
    // A new connection on the same clock is the same camera, which keeps its calibration.
    if (kind !== this.stage.kind || (isNew && !continues)) this.stage.changeSource(kind);
    this.feed = { sender, time: frame.time, heardAt: now, frames: feed?.sender === sender ? feed.frames + 1 : 1 };
    this.stage.perform(frame, { live: true });
  }

  stop(): void {
    if (this.feed) this.ousted.add(this.feed.sender);
    this.player?.stop();
    this.recording?.release?.();
    this.player = this.recording = undefined;
  }

  private change(name: string, kind: SourceKind, recording?: Recording): void {
    const { stage } = this;
    this.stop();
    [this.current, this.recording, this.feed] = [name, recording, undefined];
    stage.linked = name === this.link?.name;
    stage.report('source', undefined);
    stage.report('recording', recording?.warnings.join('\n') || undefined);
    stage.changeSource(kind);
  }
}
