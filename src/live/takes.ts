import { lstatSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { messageOf } from '../errors.js';
import { destinationOf } from '../formats/output-file.js';
import { inTurn } from './in-turn.js';
import { clock } from './meter.js';
import type { Library } from './show/library.js';
import { freeName } from './show/names.js';
import type { Stage } from './stage.js';
import type { Take } from './take-recorder.js';

const TOPIC = 'take';

/** Also by a link that leads nowhere, as a name that we choose must not lead out of its folder. */
const isTaken = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

/** Starts and stops takes, each in a file of its own, and lists them in the show. */
export class Takes {
  private running: { readonly take: Take; readonly since: number; readonly listed: Promise<unknown> } | undefined;
  private isClosing = false;
  private readonly queue = inTurn();

  /** Takes are named after `pattern`: show.mcap, show-2.mcap and so on. */
  constructor(
    private readonly stage: Stage,
    private readonly library: Library,
    private readonly pattern?: string,
  ) {}

  /** The file that is being recorded, and for how many seconds it has been. */
  get status(): { take?: string; takeSeconds?: number } {
    return { take: this.running?.take.path, takeSeconds: this.running && clock() - this.running.since };
  }

  /** Starts or stops a take; without `on`, whichever applies. */
  record(on?: boolean): Promise<void> {
    return this.queue(() => ((on ?? !this.running) ? this.start(this.freePath()) : this.stop()));
  }

  async start(path: string): Promise<void> {
    if (this.running) return;
    const { startTake } = await import('./take-recorder.js');
    const date = new Date().toISOString();
    const take = await startTake(this.stage, path);
    const listed = take.ended
      .then<unknown>(() =>
        take.isEmpty() && !this.isClosing ? this.discard(path) : this.list(path, take.seconds(), date),
      )
      .catch((error: unknown) => this.stage.report(TOPIC, messageOf(error)))
      .finally(() => (this.running = undefined));
    this.running = { take, since: clock(), listed };
  }

  async close(): Promise<void> {
    this.isClosing = true;
    await this.queue(() => this.stop());
  }

  /** Where the next take goes: in the show, if that is kept. With a `name`, it is called that. */
  freePath(name?: string): string {
    const { folder } = this.library;
    const usual = this.pattern ?? join(folder.isKept ? folder.make('takes') : '', 'take.mcap');
    return freeName(name === undefined ? usual : join(usual, '..', name), isTaken);
  }

  /** Lists a finished take, and returns its name. That has a folder in front, which no dropped file's name has. */
  async list(path: string, seconds?: number, date = new Date().toISOString()): Promise<string> {
    const { library } = this;
    const item = library.refer('take', basename(path) === path ? `./${path}` : path, path, { seconds, date });
    if (library.folder.isKept) await library.bringIn(item, 'copy');
    return item.name;
  }

  private async stop(): Promise<void> {
    await Promise.all([this.running?.take.stop(), this.running?.listed]);
  }

  private async discard(path: string): Promise<void> {
    await rm(destinationOf(path), { force: true });
    if (!this.stage.problems.has(TOPIC))
      this.stage.report(TOPIC, 'No performer was seen, so there is no take to keep.');
  }
}
