import { existsSync } from 'node:fs';
import { basename, format, parse } from 'node:path';
import { inTurn } from './in-turn.js';
import type { Stage } from './stage.js';
import type { Take } from './take-recorder.js';

/** Starts and stops takes, each in a file of its own. */
export class Takes {
  /** The files of the takes that have ended. Each has a folder in front, which no dropped file's name has. */
  readonly saved: string[] = [];
  private take: Take | undefined;
  private readonly queue = inTurn();

  /** Takes are named after `pattern`: show.mcap, show-2.mcap and so on. */
  constructor(
    private readonly stage: Stage,
    private readonly pattern = 'take.mcap',
  ) {}

  /** The file that is being recorded. */
  get path(): string | undefined {
    return this.take?.path;
  }

  /** Starts or stops a take; without `on`, whichever applies. */
  record(on?: boolean): Promise<void> {
    return this.queue(() => ((on ?? !this.take) ? this.start(this.nextPath()) : this.stop()));
  }

  async start(path: string): Promise<void> {
    if (this.take) return;
    const { startTake } = await import('./take-recorder.js');
    const take = (this.take = await startTake(this.stage, path));
    void take.ended.then(() => {
      this.take = undefined;
      this.saved.push(basename(path) === path ? `./${path}` : path);
    });
  }

  async stop(): Promise<void> {
    await this.take?.stop();
  }

  private nextPath(): string {
    const { dir, name, ext } = parse(this.pattern);
    let path = this.pattern;
    for (let number = 2; existsSync(path); number++) path = format({ dir, name: `${name}-${number}`, ext });
    return path;
  }
}
