import { existsSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { demoRecording } from '../body/demo.js';
import type { RecordingOptions } from '../body/recording.js';
import { InputError, messageOf, suggestName } from '../errors.js';
import { DEMO } from '../formats/open-recording.js';
import type { JobSource } from '../batch/job.js';
import { openInBackground, type BackgroundRecording } from './background/recording.js';
import { copyPath } from './show/files.js';
import { removeItem, renameItem } from './show/housekeeping.js';
import type { Item, Library } from './show/library.js';
import { diskName } from './show/names.js';
import { WEBSOCKET, type Sources } from './sources.js';
import type { Turns } from './turns.js';

/** Plays the show's takes and recordings, and keeps their lengths and marks. */
export class Recordings {
  private readonly demo: Item = { kind: 'recording', name: DEMO, outside: DEMO, details: {} };

  constructor(
    private readonly library: Library,
    private readonly sources: Sources,
    private readonly turns: Turns,
    /** For dropped files that have no times. */
    private readonly fps?: number,
  ) {}

  get playing(): Item | undefined {
    return this.sources.player && this.find(this.sources.current);
  }

  /** The one that is playing, for what makes no sense with a live source. */
  present(): Item {
    if (this.playing) return this.playing;
    throw new InputError({ cause: 'the source is live', remedy: 'Choose a recording first.' });
  }

  find(name: string): Item | undefined {
    return name === DEMO ? this.demo : this.library.find('source', name);
  }

  named(name: string): Item {
    const item = this.find(name);
    if (item) return item;
    const names = [DEMO, ...this.library.among('source').map((one) => one.name)];
    throw new InputError({ cause: `there is no recording "${name}"`, remedy: suggestName(name, names) });
  }

  /** How a thread opens it. */
  jobOf(item: Item): JobSource & { recordingOptions: RecordingOptions } {
    const { options = {} } = item.details;
    const isKept = this.library.folder.list('layouts').includes(options.layout ?? '');
    const layout = isKept ? this.library.folder.path(options.layout ?? '') : options.layout;
    return { input: this.library.pathOf(item), inputName: item.name, recordingOptions: { ...options, layout } };
  }

  async open(item: Item): Promise<BackgroundRecording> {
    if (item === this.demo) return { ...demoRecording(), release() {} };
    const { input, recordingOptions } = this.jobOf(item);
    // A file that a flag named goes by its path in messages.
    const recording = await openInBackground(input, recordingOptions, item.outside ?? item.name);
    const { size, mtime } = statSync(input);
    Object.assign(item.details, {
      seconds: recording.duration,
      bytes: size,
      date: item.details.date ?? mtime.toISOString(),
    });
    return recording;
  }

  /** Gives it the stage, paused before its first frame. */
  async cue(item: Item): Promise<void> {
    this.sources.cue(item.name, await this.open(item), item.details);
  }

  async play(item: Item): Promise<void> {
    const isWanted = this.turns.claim('source');
    const recording = await this.turns.aside(this.open(item));
    if (!isWanted()) return recording.release();
    this.sources.cue(item.name, recording, item.details);
    void this.sources.player?.control({ playing: true });
  }

  /** Takes in a dropped file, with the `folder` that it needs, and plays it. Returns an earlier namesake's new name. */
  async add(name: string, path: string, folder = path): Promise<string | undefined> {
    const options = this.fps === undefined ? undefined : { fps: this.fps };
    const isWanted = this.turns.claim('source');
    (await this.turns.aside(openInBackground(path, options ?? {}, name))).release();
    const { item, earlier } = await this.library.takeIn('recording', name, folder, { options });
    if (isWanted()) await this.play(item);
    await this.library.save();
    return earlier;
  }

  async mark(start: number | undefined, end: number | undefined): Promise<void> {
    const [item, state] = [this.present(), this.sources.player?.state];
    if ((start ?? 0) >= Math.min(end ?? Infinity, state?.duration ?? 0))
      throw new InputError({ cause: 'the in mark must come before the out mark', remedy: 'Move one of them.' });
    for (const marked of [item.details, state ?? {}]) Object.assign(marked, { start, end });
    await this.library.save();
  }

  async rename(name: string, to: string): Promise<void> {
    const item = this.own(name);
    const state = this.playing === item && this.sources.player?.state;
    if (state) this.sources.player?.stop();
    try {
      await renameItem(this.library, item, to);
    } finally {
      // The file is read by its path as it plays.
      if (state) await this.cue(item).then(() => this.sources.player?.control(state));
    }
  }

  /** If it is playing, the character rests. */
  async remove(name: string): Promise<void> {
    const item = this.own(name);
    if (this.playing === item) this.sources.choose(WEBSOCKET);
    await removeItem(this.library, item);
  }

  /** Copies those that lie elsewhere into the show's folder. */
  async bringAllIn(): Promise<void> {
    const { library, playing } = this;
    for (const item of library.among('source').filter(({ key }) => key === undefined)) {
      const { options } = item.details;
      if (options?.layout !== undefined && existsSync(options.layout)) {
        const key = `layouts/${diskName(basename(options.layout))}`;
        await copyPath(options.layout, library.folder.path(key));
        options.layout = key;
      }
      await library.bringIn(item, 'copy');
      if (item !== playing) continue;
      // It may be a file that the show had, and had marks for.
      this.sources.current = item.name;
      Object.assign(this.sources.player?.state ?? {}, { start: item.details.start, end: item.details.end });
    }
  }

  /** Opens each file that is new or has changed since the show last did, to learn its length or name its damage. */
  async check(): Promise<void> {
    const { library } = this;
    for (const item of library.among('source')) {
      if (item.key === undefined || library.folder.problems.has(item.key) || library.isUnchanged(item)) continue;
      await this.open(item).then(
        (recording) => {
          recording.release();
          library.folder.report(item.key ?? '', recording.warnings.join('\n') || undefined);
          return library.save();
        },
        (error: unknown) => library.folder.report(item.key ?? '', messageOf(error)),
      );
    }
  }

  private own(name: string): Item {
    if (name === DEMO) throw new InputError({ cause: 'the demo is built in', remedy: 'Choose a take or a recording.' });
    return this.named(name);
  }
}
