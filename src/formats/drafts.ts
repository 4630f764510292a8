// What a process has not finished bears its mark in its name, so that others can tell when it has been left for good.
import { createHash, randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, readlinkSync, rmSync } from 'node:fs';
import { lstat, readdir, rm } from 'node:fs/promises';
import { hostname, tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { threadId } from 'node:worker_threads';
import { codeOf } from '../errors.js';

function unlessItFails<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Where a process's number has its meaning: this computer, or this container on it. */
const MACHINE = createHash('sha1')
  .update(hostname() + unlessItFails(() => readlinkSync('/proc/self/ns/pid')))
  .digest('hex')
  .slice(0, 8);
/** Machine, process, thread, and chance. Earlier versions' drafts have the last alone. */
const MARK = String.raw`(?:(?<machine>[\da-f]{8})-(?<pid>\d+)-(?<thread>\d+)-)?[\da-f]{8}`;
const DRAFT = new RegExp(String.raw`^\..+\.${MARK}\.part$`);
const SCRATCH = new RegExp(`^standin-${MARK}$`);
/** Another machine's process cannot be asked, so its draft counts as left after this long without a write. */
const ABANDONED_MILLISECONDS = 24 * 60 * 60 * 1000;
/** Of an output's name, so that its draft's stays within 255 bytes. */
const LETTERS_KEPT = 50;
/** A data set writes to one large folder again and again. Listing it takes at most this share of the time. */
const SWEEPING_SHARE = 0.01;

const newMark = (): string => `${MACHINE}-${process.pid}-${threadId}-${randomBytes(4).toString('hex')}`;

/** A hidden name beside a file, to write it under until it is whole. */
export const newDraftOf = (path: string): string =>
  join(dirname(path), `.${basename(path).slice(0, LETTERS_KEPT)}.${newMark()}.part`);

/** A name for a temporary folder. */
export const newScratchPath = (): string => join(tmpdir(), `standin-${newMark()}`);

const inUse = new Set<readonly string[]>();

/** Notes the folders in which `work` makes drafts, also in other threads, for `discardDrafts`. */
export function draftingIn<Value>(folders: readonly string[], work: () => Promise<Value>): Promise<Value> {
  inUse.add(folders);
  return work().finally(() => inUse.delete(folders));
}

/** Removes the drafts of a thread that was ended, or all those of this process as it exits. */
export function discardDrafts(thread?: number): void {
  for (const folder of new Set([...inUse].flat())) {
    for (const name of unlessItFails(() => readdirSync(folder)) ?? []) {
      const mark = DRAFT.exec(name)?.groups;
      const isOurs = mark?.machine === MACHINE && Number(mark.pid) === process.pid;
      if (isOurs && (thread === undefined || Number(mark.thread) === thread))
        unlessItFails(() => rmSync(join(folder, name)));
    }
  }
}

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
  // In a container, nothing may ever collect a process that was killed.
  return /\) Z /.test(unlessItFails(() => readFileSync(`/proc/${pid}/stat`, 'latin1')) ?? '');
}

async function sweep(folder: string, pattern: RegExp, abandonedAfter: number): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    const mark = pattern.exec(name)?.groups;
    if (!mark) continue;
    const path = join(folder, name);
    const isOld = async (): Promise<boolean> => Date.now() - (await lstat(path)).mtimeMs > abandonedAfter;
    const isLeft = mark.machine === MACHINE ? hasEnded(Number(mark.pid)) : await isOld().catch(() => false);
    if (isLeft) await rm(path, { recursive: true }).catch(() => {});
  }
}

const nextSweeps = new Map<string, number>();

/** Removes the drafts that killed processes left in a folder. It never fails. */
export async function sweepDrafts(folder: string): Promise<void> {
  const start = performance.now();
  if (start < (nextSweeps.get(folder) ?? 0)) return;
  await sweep(folder, DRAFT, ABANDONED_MILLISECONDS);
  nextSweeps.set(folder, start + (performance.now() - start) / SWEEPING_SHARE);
}

/** Removes the temporary folders that killed processes left. It never fails. */
export const sweepScratch = (): Promise<void> => sweep(tmpdir(), SCRATCH, Infinity);
