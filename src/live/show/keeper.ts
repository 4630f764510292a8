import type { ShowStatus } from '../../protocol/show.js';
import type { Characters } from '../characters.js';
import type { Gestures } from '../gestures.js';
import type { Recordings } from '../recordings.js';
import type { Sources } from '../sources.js';
import type { Stage } from '../stage.js';
import { statusOf, type Library } from './library.js';
import type { ShowSettings } from './settings.js';

/** The parts of a running show. */
export interface Show {
  readonly stage: Stage;
  readonly library: Library;
  readonly sources: Sources;
  readonly recordings: Recordings;
  readonly characters: Characters;
  readonly gestures: Gestures;
  readonly links: { readonly outputs: readonly string[] };
}

type Choices = Required<Omit<ShowSettings, 'files' | 'look'>>;

/** A tracker can take the stage, and ROS can turn the mirror, with no command of ours. */
const WATCH_MILLISECONDS = 1000;

/** Writes what a person chooses into the show's folder. */
export class Keeper {
  /** Only a change is written, so that standing in for a missing file does not make the show forget that file. */
  private seen: Partial<Choices> | undefined;
  private saving = Promise.resolve();
  private readonly timer = setInterval(() => void this.saveChoices(), WATCH_MILLISECONDS).unref();

  constructor(private readonly show: Show) {}

  /** Takes in what flags have named, and from then on each change. `flagged` are the choices that they made. */
  async start(flagged: readonly (keyof Choices)[]): Promise<void> {
    const { library, stage, recordings, characters } = this.show;
    const { folder } = library;
    folder.onProblem = (topic, problem) => stage.report(topic, problem);
    for (const [topic, problem] of folder.problems) stage.report(topic, problem);
    await folder.tidy();
    if (folder.isKept) await this.bringAllIn();
    this.seen = this.choices();
    for (const choice of flagged) delete this.seen[choice];
    await this.saveChoices();
    if (folder.isKept && !folder.has('show.yaml')) await library.save();
    void recordings.check().then(() => characters.check());
  }

  /** Makes a show that was not kept a folder. */
  async keep(): Promise<void> {
    await this.show.library.folder.keep();
    await this.bringAllIn();
    this.seen = {};
    await this.show.library.save();
  }

  saveChoices(): Promise<void> {
    const { seen } = this;
    if (!seen) return this.saving;
    const changed = Object.entries((this.seen = this.choices())).filter(
      ([choice, value]) => JSON.stringify(value) !== JSON.stringify(seen[choice as keyof Choices]),
    );
    if (changed.length > 0) this.saving = this.show.library.folder.change(Object.fromEntries(changed));
    return this.saving;
  }

  status(): ShowStatus {
    const { folder, items, trash } = this.show.library;
    return {
      folder: folder.isKept ? folder.root : undefined,
      saved: folder.isSaved,
      unkept: folder.isKept ? [] : this.unkept(),
      items: items.map(statusOf),
      trash: trash.map(statusOf),
      look: folder.settings.look ?? {},
    };
  }

  async close(): Promise<void> {
    clearInterval(this.timer);
    await this.saveChoices();
    this.seen = undefined;
  }

  private async bringAllIn(): Promise<void> {
    const { recordings, characters, gestures } = this.show;
    for (const part of [recordings, characters, gestures]) await part.bringAllIn();
  }

  private choices(): Choices {
    const { sources, characters, stage, links, gestures } = this.show;
    return {
      source: sources.address,
      character: characters.current,
      mirror: stage.pipeline.mirror,
      publish: [...links.outputs],
      bindings: Object.fromEntries(gestures.bindings),
    };
  }

  private unkept(): string[] {
    const { library, gestures } = this.show;
    const { known, file } = gestures.status();
    const mappings = Object.keys(library.folder.settings.files ?? {}).filter((key) => key.startsWith('mappings/'));
    return [
      ...library.items.flatMap(({ key, name }) => (key === undefined ? [] : name)),
      ...(library.items.some(({ kind }) => kind === 'take') ? ['the list of takes'] : []),
      ...(mappings.length > 0 ? ['your changes to the mapping'] : []),
      ...(file === undefined && known.some(({ builtIn }) => !builtIn) ? ['the gestures that you taught'] : []),
      ...(gestures.bindings.size > 0 ? ['what each gesture does'] : []),
    ];
  }
}
