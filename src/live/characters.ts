import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { InputError, messageOf, suggestName } from '../errors.js';
import { portableForm } from '../formats/display.js';
import { mappingToYaml } from '../formats/mapping/write.js';
import { BUILT_IN_CHARACTERS, characterPath, DEFAULT_CHARACTER } from '../formats/open-character.js';
import type { Mapping } from '../mapping/schema.js';
import type { Cast } from '../pipeline/cast.js';
import type { CastOptions } from '../stage/cast.js';
import { inBackground } from './background/jobs.js';
import { changedMapping } from './mapping-edits.js';
import { copyPath } from './show/folder.js';
import { mappingKeyOf, type Library } from './show/library.js';
import { diskName } from './show/names.js';
import type { Stage } from './stage.js';

/** Changes of a mapping that can be taken back. */
const MOST_UNDONE = 100;

const isBuiltIn = (name: string): boolean => BUILT_IN_CHARACTERS.some((own) => own === name);

/** The name under which a character that a flag names is listed. */
export function nameOfCharacter(flag: string): string {
  return characterPath(flag) === characterPath(DEFAULT_CHARACTER) ? DEFAULT_CHARACTER : basename(flag);
}

/** How to open a listed character. */
export function castOptionsOf(library: Library, name: string): CastOptions {
  const item = library.find('character', name);
  if (item) return { character: library.pathOf(item), characterName: item.key === undefined ? undefined : name };
  if (isBuiltIn(name)) return { character: name };
  const names = [...BUILT_IN_CHARACTERS, ...library.among('character').map((one) => one.name)];
  throw new InputError({ cause: `there is no character "${name}"`, remedy: suggestName(name, names) });
}

/** Loads a character under the show's mapping for it. If that does not fit, it is named, and left out. */
export async function loadInShow(
  { folder }: Library,
  name: string,
  options: CastOptions,
  load: (options: CastOptions) => Promise<Cast> = (given) => inBackground('loadCast', given),
): Promise<Cast> {
  const key = mappingKeyOf(name);
  if (options.mapping !== undefined || !folder.has(key)) return load(options);
  return load({ ...options, mapping: folder.path(key), mappingName: key }).catch(async (error: unknown) => {
    if (!(error instanceof InputError) || error.fault.file !== key) throw error;
    await folder.noteDamage(key, error.message);
    return load(options);
  });
}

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
  private readonly loaded = new Map<string, Loaded>();
  private present: Loaded;

  constructor(
    private readonly stage: Stage,
    private readonly library: Library,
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
    await this.show(name, await this.load(name));
  }

  /** Takes in the `folder` of a dropped character, and changes to it. Returns an earlier namesake's new name. */
  async add(name: string, path: string, folder: string): Promise<string | undefined> {
    await inBackground('checkCharacter', path, name);
    const { item, earlier } = await this.library.takeIn('character', name, folder);
    this.loaded.delete(item.name);
    if (earlier !== undefined && this.current === item.name) this.current = earlier;
    await this.choose(item.name);
    return earlier;
  }

  async remove(name: string): Promise<void> {
    castOptionsOf(this.library, name);
    const item = this.library.find('character', name);
    if (!item) throw new InputError({ cause: `"${name}" is built in`, remedy: 'Choose a character of your own.' });
    if (this.current === name) await this.choose(DEFAULT_CHARACTER);
    await this.library.remove(item);
    this.loaded.delete(name);
  }

  /** Gives the present character the mapping in a file. `name` is for messages. */
  async openMapping(path: string, name: string): Promise<void> {
    const options = { ...castOptionsOf(this.library, this.current), mapping: path, mappingName: name };
    await this.edit(await inBackground('planFile', options));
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
      const { content, files } = portableForm(cast.character, library.pathOf(item));
      const folder = await library.folder.incoming();
      for (const [name, path] of Object.entries(files)) await copyPath(path, join(folder, name));
      const main = join(folder, diskName(item.name));
      await (content === undefined ? copyPath(library.pathOf(item), main) : writeFile(main, content));
      const earlier = await library
        .bringIn(item, 'move', folder)
        .finally(() => rm(folder, { recursive: true, force: true }));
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
      await inBackground('checkCharacter', library.pathOf(item), name).catch((error: unknown) =>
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
