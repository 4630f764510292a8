import { createHash } from 'node:crypto';
import { createReadStream, existsSync, readdirSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, dirname, extname, join, posix } from 'node:path';
import { InputError, suggestName } from '../../errors.js';
import { identityOf } from '../../formats/file-identity.js';
import { BUILT_IN_CHARACTERS } from '../../formats/open-character.js';
import { ITEM_KINDS, type ItemKind, type ItemStatus } from '../../protocol/show.js';
import { copyPath, movePath, type ShowFolder } from './folder.js';
import { diskName, freeName, userName } from './names.js';
import type { Details } from './settings.js';

export interface Item {
  readonly kind: ItemKind;
  name: string;
  /** Its place in the show's folder. */
  key?: string;
  /** Its path, if it lies elsewhere or was removed from there. */
  outside?: string;
  readonly details: Details;
}

/** No file can go by the name of a built-in source or character. */
const RESERVED: readonly string[] = ['demo', 'ws', 'webcam', 'ros1', 'ros2', 'vmc', ...BUILT_IN_CHARACTERS];
const TRASH = 'trash/';

const isTrashed = ({ key }: Item): boolean => key?.startsWith(TRASH) ?? false;
const keyFor = (kind: ItemKind, name: string): string => `${kind}s/${diskName(name)}`;
/** A take's name has its folder in front, so that it cannot be a dropped file's. */
const nameFor = (kind: ItemKind, key: string): string => (kind === 'take' ? 'takes/' : '') + userName(basename(key));

/** Where the mapping of the character at `key` lies. */
const mappingBeside = (key: string): string => `${key.replace('characters/', 'mappings/')}.yaml`;
export const mappingKeyOf = (character: string): string => mappingBeside(keyFor('character', character));

const given = (options: object = {}): object =>
  Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));

/** Of a file, or of the files in a folder. */
async function digestOf(path: string): Promise<string> {
  const hash = createHash('sha1');
  if (!statSync(path).isDirectory()) for await (const piece of createReadStream(path)) hash.update(piece as Buffer);
  else for (const entry of readdirSync(path).sort()) hash.update(await digestOf(join(path, entry)));
  return hash.digest('hex');
}

/** The takes, recordings and characters of a show. What is on disk counts; show.yaml adds what is known of each. */
export class Library {
  private readonly all: Item[];

  constructor(readonly folder: ShowFolder) {
    const { files = {} } = folder.settings;
    const itemsUnder = (top: string, kind: ItemKind): Item[] =>
      folder.list(`${top}${kind}s`).map((key) => ({ kind, key, name: nameFor(kind, key), details: { ...files[key] } }));
    const listed = Object.keys(files);
    const placeOf = ({ key = '' }: Item): number => (listed.includes(key) ? listed.indexOf(key) : listed.length);
    this.all = ITEM_KINDS.flatMap((kind) => [...itemsUnder('', kind), ...itemsUnder(TRASH, kind)]);
    this.all.sort((a, b) => placeOf(a) - placeOf(b));
    for (const key of listed)
      if (!folder.has(key) && !key.startsWith(TRASH)) folder.report(key, `${key} is missing from the show.`);
  }

  get items(): Item[] {
    return this.all.filter((item) => !isTrashed(item));
  }

  get trash(): Item[] {
    return this.all.filter(isTrashed);
  }

  /** Takes and recordings share their names, as both are sources. */
  among(use: 'source' | 'character'): Item[] {
    return this.items.filter(({ kind }) => (kind === 'character') === (use === 'character'));
  }

  find(use: 'source' | 'character', name: string): Item | undefined {
    return this.among(use).findLast((item) => item.name === name);
  }

  /** The file to open. One that comes with others lies in a folder of its own name. */
  pathOf({ key, outside = '' }: Item): string {
    if (key === undefined) return outside;
    const inner = `${key}/${basename(key)}`;
    return this.folder.path(this.folder.has(inner) ? inner : key);
  }

  unreserved(name: string): string {
    return freeName(name, (one) => RESERVED.includes(one));
  }

  /** Whether it has the size that it had when it last opened. */
  isUnchanged(item: Item): boolean {
    return statSync(this.pathOf(item), { throwIfNoEntry: false })?.size === item.details.bytes;
  }

  /** Takes in a dropped file, or the folder that holds it, as `bringIn` does. */
  async takeIn(
    kind: ItemKind,
    name: string,
    from: string,
    details?: Details,
  ): Promise<{ item: Item; earlier?: string }> {
    const item = this.refer(kind, name, from, details);
    try {
      return { item, earlier: await this.bringIn(item, 'move') };
    } catch (error) {
      this.forget(item);
      throw error;
    }
  }

  /** Lists a file that lies outside the show's folder. */
  refer(kind: ItemKind, name: string, outside: string, details: Details = {}): Item {
    const item = { kind, name, outside, details: { date: new Date().toISOString(), ...details } };
    this.all.push(item);
    return item;
  }

  /**
   * Brings a listed outside file into the folder, from `from` if that is another form of it. An earlier file of its
   * name stays under another, which is returned; unless the two are the same, when they become one.
   */
  async bringIn(item: Item, how: 'move' | 'copy', from = item.outside ?? ''): Promise<string | undefined> {
    const { folder } = this;
    const { kind } = item;
    const name = kind === 'take' ? basename(item.name) : this.unreserved(item.name);
    const isInPlace = kind === 'take' && identityOf(from) === identityOf(folder.path(keyFor(kind, name)));
    const key = kind === 'take' && !isInPlace ? this.freeKey(keyFor(kind, name)) : keyFor(kind, name);
    const identity = identityOf(folder.path(key));
    const earlier = this.items.find((one) => one.key && identity && identityOf(folder.path(one.key)) === identity);
    const isSame = earlier && (await digestOf(from)) === (await digestOf(folder.path(key)));
    if (earlier && isSame) {
      Object.assign(item.details, earlier.details, {
        options: { ...earlier.details.options, ...given(item.details.options) },
      });
      this.forget(earlier);
    } else if (!isInPlace) {
      const incoming = await folder.incoming();
      try {
        await (how === 'copy' ? copyPath : movePath)(from, join(incoming, 'file'));
        if (earlier) await this.move(earlier, this.freeKey(key));
        await movePath(join(incoming, 'file'), folder.path(key));
      } finally {
        await rm(incoming, { recursive: true, force: true });
      }
    }
    Object.assign(item, { key, name: nameFor(kind, key), outside: undefined });
    item.details.bytes = statSync(this.pathOf(item)).size;
    await this.save();
    return isSame ? undefined : earlier?.name;
  }

  /** Its extension stays. */
  async rename(item: Item, to: string): Promise<void> {
    const ending = extname(item.name);
    const name = to.trim().toLowerCase().endsWith(ending.toLowerCase()) ? to.trim() : to.trim() + ending;
    if (name === ending) throw new InputError({ cause: 'the name is empty', remedy: 'Give one.' });
    const from = item.key === undefined ? this.pathOf(item) : this.folder.path(item.key);
    const path = join(dirname(from), diskName(name));
    if (RESERVED.includes(name) || (existsSync(path) && identityOf(path) !== identityOf(from)))
      throw new InputError({ cause: `there is a "${name}" already`, remedy: 'Choose another name.' });
    if (item.key !== undefined) return this.move(item, keyFor(item.kind, name)).then(() => this.save());
    await movePath(from, path);
    Object.assign(item, { outside: path, name: item.name.slice(0, -basename(item.name).length) + name });
  }

  /** Moves it to the trash. A file that a flag named is the user's own, and only leaves the list. */
  async remove(item: Item): Promise<void> {
    this.forget(item);
    const key = this.freeKey(TRASH + (item.key ?? keyFor(item.kind, basename(item.name))));
    try {
      if (item.key !== undefined) await this.move(item, key);
      else if (item.kind === 'take') await movePath(this.pathOf(item), this.folder.path(key));
      item.key = key;
    } finally {
      this.all.push(item);
    }
    await this.save();
  }

  async restore(name = this.trash.at(-1)?.name ?? ''): Promise<void> {
    const item = this.trash.findLast((one) => one.name === name);
    if (item?.key === undefined) {
      const names = this.trash.map((one) => one.name);
      throw new InputError({ cause: `there is no "${name}" in the trash`, remedy: suggestName(name, names) });
    }
    if (item.outside !== undefined && item.kind === 'take') {
      const path = freeName(item.outside, existsSync);
      await movePath(this.folder.path(item.key), path);
      [item.outside, item.name] = [path, item.name.slice(0, -basename(item.name).length) + basename(path)];
    }
    if (item.outside === undefined) await this.move(item, this.freeKey(item.key.slice(TRASH.length)));
    else item.key = undefined;
    await this.save();
  }

  async emptyTrash(): Promise<void> {
    await rm(this.folder.path(TRASH), { recursive: true, force: true });
    for (const item of this.trash) this.forget(item);
    await this.save();
  }

  private forget(item: Item): void {
    if (this.all.includes(item)) this.all.splice(this.all.indexOf(item), 1);
  }

  /** Writes down what is known of each file. */
  save(): Promise<void> {
    const { folder } = this;
    const others = [...folder.list('mappings'), ...folder.list('layouts'), 'gestures.json'].flatMap((key) =>
      folder.has(key) && !/\.(damaged|earlier)$/.test(key) ? [[key, {}] as const] : [],
    );
    const own = this.all.flatMap(({ key, details }) => (key === undefined ? [] : [[key, details] as const]));
    return folder.change({ files: Object.fromEntries([...own, ...others]) });
  }

  private freeKey(key: string): string {
    return posix.join(
      posix.dirname(key),
      freeName(basename(key), (name) => this.folder.has(`${posix.dirname(key)}/${name}`)),
    );
  }

  /** With the file in its folder, and its mapping. */
  private async move(item: Item, to: string): Promise<void> {
    const from = item.key ?? '';
    const moves = [
      [from, to],
      [`${to}/${basename(from)}`, `${to}/${basename(to)}`],
      ...(item.kind === 'character' ? [[mappingBeside(from), mappingBeside(to)]] : []),
    ];
    for (const [a, b] of moves) if (this.folder.has(a)) await movePath(this.folder.path(a), this.folder.path(b));
    [item.key, item.name] = [to, nameFor(item.kind, to)];
  }
}

export function statusOf({ kind, name, details: { date, seconds, start, end } }: Item): ItemStatus {
  return { kind, name, date, seconds, start, end };
}
