import { existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError, messageOf } from '../../errors.js';
import { newScratchPath, sweepDrafts, sweepScratch } from '../../formats/drafts.js';
import { isHidden } from '../../formats/file-names.js';
import { explainWriteFailure, makeFolderFor, writeWholeFile } from '../../formats/output-file.js';
import { inTurn } from '../in-turn.js';
import { copyPath } from './files.js';
import { lockShow } from './lock.js';
import { freeName } from './names.js';
import { readShowSettings, showSettingsText, type ShowSettings } from './settings.js';

const SETTINGS = 'show.yaml';
/** Holds what is on its way in. Files enter the show by a rename from here, so none is ever there in part. */
const INCOMING = '.incoming';

/** Where a show lies, and its settings. A show that is not kept lies in a temporary folder. Keys are paths within it. */
export class ShowFolder {
  settings: ShowSettings = {};
  isKept = false;
  /** What is wrong with its files, by topic. */
  readonly problems = new Map<string, string>();
  onProblem: ((topic: string, problem: string | undefined) => void) | undefined;
  private readonly temporary = newScratchPath();
  root = this.temporary;
  /** Texts that could not be written, by key. Each write tries them again. */
  private readonly unwritten = new Map<string, string>();
  private readonly queue = inTurn();
  private unlock: (() => void) | undefined;

  static async open(path: string | undefined): Promise<ShowFolder> {
    const folder = new ShowFolder();
    if (path === undefined) return folder;
    makeFolderFor(join(path, SETTINGS));
    if (!statSync(path).isDirectory())
      throw new InputError({ file: path, cause: 'it is a file, and a show is a folder', remedy: 'Name its folder.' });
    [folder.root, folder.isKept] = [resolve(path), true];
    const damage: string[] = [];
    if (folder.has(SETTINGS))
      folder.settings = await readShowSettings(folder.path(SETTINGS), (one) => damage.push(one));
    else if (['takes', 'recordings', 'characters', 'mappings'].some((key) => folder.has(key)))
      folder.report(
        SETTINGS,
        `${SETTINGS} is missing from the show, so its choices are forgotten. Its files are open.`,
      );
    // Nothing in it has been written so far.
    folder.unlock = await lockShow(path);
    if (damage.length > 0) await folder.noteDamage(SETTINGS, damage.join('\n'));
    return folder;
  }

  get isSaved(): boolean {
    return this.isKept && !this.problems.has('saving');
  }

  /** A Mac's disk or archive may have taken a name's accents apart, so that it no longer reads as the settings have it. */
  path(key: string): string {
    if (key.normalize('NFD') === key.normalize('NFC')) return join(this.root, key);
    const spellings = [key, key.normalize('NFD'), key.normalize('NFC')].map((one) => join(this.root, one));
    return spellings.find(existsSync) ?? spellings[0];
  }

  has(key: string): boolean {
    return existsSync(this.path(key));
  }

  /** The keys of what lies in a subfolder. Links are not followed, as a show may come from someone else. */
  list(key: string): string[] {
    const entries =
      this.has(key) && statSync(this.path(key)).isDirectory()
        ? readdirSync(this.path(key), { withFileTypes: true })
        : [];
    return entries.flatMap((entry) => (isHidden(entry.name) || entry.isSymbolicLink() ? [] : `${key}/${entry.name}`));
  }

  /** Makes a subfolder, and returns its path. */
  make(key: string): string {
    if (!this.has(key)) mkdirSync(this.path(key), { recursive: true, mode: this.isKept ? undefined : 0o700 });
    return this.path(key);
  }

  /** A new, empty folder on the show's disk. The caller removes it. */
  async incoming(): Promise<string> {
    try {
      return await mkdtemp(join(this.make(INCOMING), 'drop-'));
    } catch (error) {
      throw explainWriteFailure(this.root, error);
    }
  }

  /** Changes the settings. They are on disk when this resolves, or else a problem says why not. */
  async change(changes: ShowSettings): Promise<void> {
    Object.assign(this.settings, changes);
    if (this.isKept) await this.store(SETTINGS, showSettingsText(this.settings));
  }

  /** Writes a small file, and lists it, so that it is missed if it goes. */
  async write(key: string, text: string): Promise<void> {
    await this.store(key, text);
    if (!this.settings.files?.[key]) await this.change({ files: { ...this.settings.files, [key]: {} } });
  }

  /** Copies a file that is about to be overwritten, and returns the copy's key. */
  async setAside(key: string, ending: string): Promise<string> {
    await copyPath(this.path(key), this.path(`${key}.${ending}`));
    return `${key}.${ending}`;
  }

  async noteDamage(key: string, message: string): Promise<void> {
    const copy = await this.setAside(key, 'damaged').catch(() => undefined);
    this.report(key, `${message} The rest of the show is open${copy ? `, and a copy is kept as ${copy}` : ''}.`);
  }

  report(topic: string, problem: string | undefined): void {
    if (problem === undefined) this.problems.delete(topic);
    else this.problems.set(topic, problem);
    this.onProblem?.(topic, problem);
  }

  /** Keeps a temporary show in a new folder where Standin was started. Open files go on being read from the old one. */
  async keep(): Promise<void> {
    if (this.isKept) return;
    const root = resolve(freeName('show', existsSync));
    await copyPath(this.make('.'), root, (path) => basename(path) !== INCOMING);
    this.unlock = await lockShow(root);
    [this.root, this.isKept] = [root, true];
  }

  /** Removes what a killed service left: files on their way in, drafts, and its temporary folders. */
  async tidy(): Promise<void> {
    void sweepScratch();
    await rm(this.path(INCOMING), { recursive: true, force: true }).catch(() => {});
    for (const key of ['.', 'mappings', 'layouts', 'takes']) await sweepDrafts(this.path(key));
  }

  async close(): Promise<void> {
    await this.queue(() => rm(this.temporary, { recursive: true, force: true, maxRetries: 3 }).catch(() => {}));
    this.unlock?.();
  }

  private store(key: string, text: string): Promise<void> {
    return this.queue(async () => {
      try {
        for (const [next, content] of this.unwritten.set(key, text)) {
          this.make(dirname(next));
          await writeWholeFile(this.path(next), (sink) => sink.write(content), { replacesLink: true });
          this.unwritten.delete(next);
        }
        this.report('saving', undefined);
      } catch (error) {
        this.report('saving', `The show is not saved. ${messageOf(error)}`);
      }
    });
  }
}
