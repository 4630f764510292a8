import type { Frame } from '../body/body.js';
import { demoRecording } from '../body/demo.js';
import type { Recording, SourceKind } from '../body/recording.js';
import { InputError, messageOf, suggestName } from '../errors.js';
import { DEMO } from '../formats/open-recording.js';
import type { BackgroundRecording } from './background/recording.js';
import { clock } from './meter.js';
import { Player } from './player.js';
import type { Stage } from './stage.js';

export const WEBSOCKET = 'ws';
export const WEBCAM = 'webcam';

/** A sender of this many frames keeps the stage until it has been silent for this many seconds. */
const STREAM_FRAMES = 10;
const STREAM_SILENCE = 0.5;
/** Seconds, on the sender's clock. */
const LONGEST_RECONNECTION = 10;

/** Someone who sends frames to `/ws/skeleton`. */
export interface Sender {
  readonly open: boolean;
}

/** The ROS or VMC source that `serve` was started with. */
export interface LinkedSource {
  readonly name: string;
  readonly kind: SourceKind;
}

/** The sources that can have the stage, and which of them has it. */
export class Sources {
  current = WEBSOCKET;
  player: Player | undefined;
  private readonly recordings = new Map<string, Recording & Partial<BackgroundRecording>>([[DEMO, demoRecording()]]);
  /** The present sender, with its last frame's time, when that came by our clock, and how many it has sent. */
  private feed: { sender: Sender; time: number; heardAt: number; frames: number } | undefined;
  /** Senders from whom a person has taken the stage. They do not take it back by themselves. */
  private readonly ousted = new WeakSet<Sender>();

  constructor(
    private readonly stage: Stage,
    private readonly link?: LinkedSource,
  ) {
    stage.linked = false;
  }

  get names(): string[] {
    return [...(this.link ? [this.link.name] : []), ...this.recordings.keys(), WEBCAM, WEBSOCKET];
  }

  /** Adds a recording, and returns its name among the sources. */
  add(name: string, recording: BackgroundRecording): string {
    const unique = [DEMO, WEBCAM, WEBSOCKET, this.link?.name].includes(name) ? `./${name}` : name;
    this.recordings.get(unique)?.release?.();
    this.recordings.set(unique, recording);
    return unique;
  }

  /** A recording waits until its player is told to play. */
  choose(name: string): void {
    if (!this.names.includes(name))
      throw new InputError({ cause: `there is no source "${name}"`, remedy: suggestName(name, this.names) });
    const { stage } = this;
    const recording = this.recordings.get(name);
    this.stop();
    if (name !== this.current) this.recordings.get(this.current)?.release?.();
    this.current = name;
    this.feed = undefined;
    stage.linked = name === this.link?.name;
    stage.report('source', undefined);
    stage.report('recording', recording?.warnings.join('\n') || undefined);
    stage.changeSource(recording?.kind ?? (stage.linked ? this.link?.kind : undefined) ?? 'tracker');
    if (!recording) return;
    this.player = new Player(recording, {
      frame: (frame) => stage.perform(frame, { live: false }),
      jump: () => stage.restart(),
      end: (error) => stage.report('source', error === undefined ? undefined : messageOf(error)),
    });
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
      this.choose(WEBSOCKET);
    }
    const { feed } = this;
    const now = clock();
    const continues = feed !== undefined && frame.time >= feed.time && frame.time - feed.time < LONGEST_RECONNECTION;
    const isNew = feed !== undefined && feed.sender !== sender;
    if (isNew && feed.sender.open && feed.frames >= STREAM_FRAMES && now - feed.heardAt < STREAM_SILENCE) {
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
    this.player = undefined;
  }
}
