import type { Frame } from '../body/body.js';
import { demoRecording } from '../body/demo.js';
import type { Recording, SourceKind } from '../body/recording.js';
import { InputError, messageOf, suggestName } from '../errors.js';
import { DEMO } from '../formats/open-recording.js';
import { Player } from './player.js';
import type { Stage } from './stage.js';

export const WEBSOCKET = 'ws';
export const WEBCAM = 'webcam';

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
  private readonly recordings = new Map<string, Recording>([[DEMO, demoRecording()]]);
  private sender: Sender | undefined;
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
  add(name: string, recording: Recording): string {
    const unique = [DEMO, WEBCAM, WEBSOCKET, this.link?.name].includes(name) ? `./${name}` : name;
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
    this.current = name;
    this.sender = undefined;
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
    // Whoever follows a sender that has left has another camera, for all we know.
    if (kind !== this.stage.kind || this.sender?.open === false) this.stage.changeSource(kind);
    this.sender = sender;
    this.stage.perform(frame, { live: true });
  }

  stop(): void {
    if (this.sender) this.ousted.add(this.sender);
    this.player?.stop();
    this.player = undefined;
  }
}
