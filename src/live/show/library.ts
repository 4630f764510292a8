import { statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, join, posix } from 'node:path';
import { identityOf } from '../../formats/file-identity.js';
import { BUILT_IN_CHARACTERS } from '../../formats/open-character.js';
import { ITEM_KINDS, type ItemKind, type ItemStatus } from '../../protocol/show.js';
import { copyPath, digestOf, movePath } from './files.js';
import type { ShowFolder } from './folder.js';
import { freeName, keyFor, mappingBeside, nameFor, TRASH } from './names.js';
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

const isTrashed = ({ key }: Item): boolean => key?.startsWith(TRASH) ?? false;
const given = (options: object = {}): object =>
  Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));

/** The takes, recordings and characters of a show. What is on disk counts; show.yaml adds what is known of each. */
export class Library {
  private readonly all: Item[];

  constructor(readonly folder: ShowFolder) {
    const { files = {} } = folder.settings;
    const itemsUnder = (top: string, kind: ItemKind): Item[] =>
      folder.list(`${top}${kind}s`).map((key) => ({
        kind,
        key,
        name: nameFor(kind, key),
        details: { ...(files[key] ?? files[key.normalize()]) },
      }));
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
    return this.among(use).findLast((item) => item.name.normalize() === name.normalize());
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
      const earlier = await this.bringIn(item, 'move');
      const flagged = this.items.find((one) => one.key === undefined && one.kind === kind && one.name === item.name);
      if (flagged) flagged.name = freeName(name, (one) => this.items.some((other) => other.name === one));
      return { item, earlier: earlier ?? flagged?.name };
    } catch (error) {
      this.forget(item);
      throw error;
    }
  }

  /** Lists a file that lies outside the show's folder. */
  refer(kind: ItemKind, name: string, outside: string, details: Details = {}): Item {
    const item = { kind, name, outside, details: { date: new Date().toISOString(), ...details } };
    this.list(item);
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

  list(item: Item): void {
    this.all.push(item);
  }

  forget(item: Item): void {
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

  freeKey(key: string): string {
    return posix.join(
      posix.dirname(key),
      freeName(basename(key), (name) => this.folder.has(`${posix.dirname(key)}/${name}`)),
    );
  }

  /** With the file in its folder, and its mapping. */
  async move(item: Item, to: string): Promise<void> {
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
