import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { InputError, messageOf } from '../errors.js';
import { portableForm } from '../formats/display.js';
import { mappingToYaml } from '../formats/mapping/write.js';
import { BUILT_IN_CHARACTERS, DEFAULT_CHARACTER } from '../formats/open-character.js';
import type { Mapping } from '../mapping/schema.js';
import type { Cast } from '../pipeline/cast.js';
import { inBackground } from './background/jobs.js';
import { changedMapping } from './mapping-edits.js';
import { removeItem } from './show/housekeeping.js';
import type { Library } from './show/library.js';
import { mappingKeyOf } from './show/names.js';
import { castOptionsOf, copyCharacterIn, loadInShow, nameOfCharacter } from './show/open-character.js';
import type { Stage } from './stage.js';
import type { Turns } from './turns.js';

/** Changes of a mapping that can be taken back. */
const MOST_UNDONE = 100;

interface Loaded {
  cast: Cast;
  readonly undone: Cast['plan'][];
  readonly earlier: Cast['plan'][];
}

/** The characters that the stage can change to. The dashboard picks among these, and never names a path. */
export class Characters {
  /** Changes with the character and its mapping, and differs between runs of the service. */
  version = randomUUID();
  /** Changes with the character alone. */
  model = randomUUID();
  /** Whether the character that was dropped last took the stage. It does not if another was chosen as it loaded. */
  isDropShown = true;
  private readonly loaded = new Map<string, Loaded>();
  private present: Loaded;

  constructor(
    private readonly stage: Stage,
    private readonly library: Library,
    private readonly turns: Turns,
    public current: string,
  ) {
    this.present = this.remember(current, stage.cast);
  }

  get names(): string[] {
    return [...new Set([...BUILT_IN_CHARACTERS, ...this.library.among('character').map(({ name }) => name)])];
  }

  get history(): { canUndo: boolean; canRedo: boolean } {
    return { canUndo: this.present.earlier.length > 0, canRedo: this.present.undone.length > 0 };
  }

  /** Lists a file that a flag names, unless a character has its name, and loads it. Returns its name. */
  async refer(flag: string): Promise<string> {
    const name = nameOfCharacter(flag);
    if (this.names.includes(name)) return name;
    await this.load(name, { character: flag });
    return this.library.refer('character', name, flag).name;
  }

  /** Loads a character, so that changing to it later takes no time. */
  private async load(name: string, options = castOptionsOf(this.library, name)): Promise<Loaded> {
    return this.loaded.get(name) ?? this.remember(name, await loadInShow(this.library, name, options));
  }

  async choose(name: string): Promise<void> {
    const isWanted = this.turns.claim('character');
    const loaded = this.loaded.get(name) ?? (await this.turns.aside(this.load(name)));
    if (isWanted()) await this.show(name, loaded);
  }

  /** Takes in the `folder` of a dropped character, and changes to it. Returns an earlier namesake's new name. */
  async add(name: string, path: string, folder: string): Promise<string | undefined> {
    const isWanted = this.turns.claim('character');
    const tried = await this.turns.aside(inBackground('loadCast', { character: path, characterName: name }));
    const { item, earlier } = await this.library.takeIn('character', name, folder);
    this.loaded.delete(item.name);
    // One with meshes beside it is loaded again, as they have moved.
    const isWhole = Object.keys(portableForm(tried.character, path).files).length === 0;
    if (isWhole && !this.library.folder.has(mappingKeyOf(item.name))) this.remember(item.name, tried);
    if (earlier !== undefined && this.current === item.name) this.current = earlier;
    if (isWanted()) await this.choose(item.name);
    this.isDropShown = this.current === item.name;
    return earlier;
  }

  async remove(name: string): Promise<void> {
    castOptionsOf(this.library, name);
    const item = this.library.find('character', name);
    if (!item) throw new InputError({ cause: `"${name}" is built in`, remedy: 'Choose a character of your own.' });
    if (this.current === name) await this.choose(DEFAULT_CHARACTER);
    await removeItem(this.library, item);
    this.loaded.delete(name);
  }

  /** Gives the present character the mapping in a file. `name` is for messages. */
  async openMapping(path: string, name: string): Promise<void> {
    const options = { ...castOptionsOf(this.library, this.current), mapping: path, mappingName: name };
    await this.edit((await inBackground('loadCast', options)).plan);
  }

  /** Replaces sections of the present character's mapping. */
  async change(changes: Partial<Mapping>): Promise<void> {
    const { cast } = this.stage;
    await this.edit(await inBackground('replan', cast, changedMapping(cast.plan, changes)));
  }

  async undo(direction: 'undo' | 'redo'): Promise<void> {
    const { earlier, undone, cast } = this.present;
    const [from, to] = direction === 'undo' ? [earlier, undone] : [undone, earlier];
    const plan = from.pop();
    if (!plan) return;
    to.push(cast.plan);
    await this.apply(plan);
  }

  /** Copies those that lie elsewhere into the show's folder, with their mappings. */
  async bringAllIn(): Promise<void> {
    const { library } = this;
    for (const item of library.among('character').filter(({ key }) => key === undefined)) {
      const { cast } = await this.load(item.name);
      const earlier = await copyCharacterIn(library, item, cast.character);
      // A mapping that lay beside it comes along, and so does the show's for an earlier version of the file.
      if (earlier !== undefined || (cast.files.length > 1 && !library.folder.has(mappingKeyOf(item.name))))
        await this.saveMapping(item.name, cast);
    }
  }

  /** Keeps a mapping that a flag named, and with it a copy of the one that the page had made. */
  async adoptMapping(): Promise<void> {
    const { folder } = this.library;
    const key = mappingKeyOf(this.current);
    if (folder.has(key) && readFileSync(folder.path(key), 'utf8') !== mappingToYaml(this.stage.cast.plan))
      await folder.setAside(key, 'earlier');
    await this.saveMapping(this.current, this.stage.cast);
  }

  /** Opens each file that has changed since the show last did, to name its damage. */
  async check(): Promise<void> {
    const { library } = this;
    for (const item of library.among('character')) {
      const { key, name } = item;
      if (key === undefined || library.folder.problems.has(key) || library.isUnchanged(item)) continue;
      await inBackground('loadCast', castOptionsOf(library, name)).catch((error: unknown) =>
        library.folder.report(key, messageOf(error)),
      );
    }
  }

  private remember(name: string, cast: Cast): Loaded {
    const loaded = { cast, earlier: [], undone: [] };
    this.loaded.set(name, loaded);
    return loaded;
  }

  private edit(plan: Cast['plan']): Promise<void> {
    const { earlier, undone, cast } = this.present;
    if (earlier.push(cast.plan) > MOST_UNDONE) earlier.shift();
    undone.length = 0;
    return this.apply(plan);
  }

  private async apply(plan: Cast['plan']): Promise<void> {
    this.present.cast = { ...this.present.cast, plan };
    await this.saveMapping(this.current, this.present.cast);
    await this.show(this.current, this.present);
  }

  private saveMapping(name: string, { plan }: Cast): Promise<void> {
    return this.library.folder.write(mappingKeyOf(name), mappingToYaml(plan));
  }

  private show(name: string, loaded: Loaded): Promise<void> {
    return this.stage.recast(loaded.cast, () => {
      if (loaded !== this.present) this.model = randomUUID();
      [this.current, this.present, this.version] = [name, loaded, randomUUID()];
    });
  }
}
