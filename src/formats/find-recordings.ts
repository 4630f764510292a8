// Finds the recordings in a folder, among whatever else people keep there.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, InputError } from '../errors.js';
import { FileSet } from './file-identity.js';
import { byName, isHidden } from './file-names.js';
import { NotARecording } from './not-a-recording.js';
import { hasExtension } from './table-of-formats.js';

const promisesMotion = (name: string): boolean => hasExtension(name, 'motionExtensions');
const BAG_PART = /\.(mcap|db3)(\.zstd)?$/i;

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => !isHidden(name))
      .sort(byName);
  } catch (error) {
    const cause = `it cannot be read (${codeOf(error)})`;
    throw new InputError({ file: folder, cause, remedy: 'Check its permissions.' });
  }
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    // Opening it as a file says what is wrong.
    return false;
  }
}

/** A recorder that crashed has written no metadata.yaml, but its parts count from 0. */
function isRos2Bag(folder: string): boolean {
  const names = namesIn(folder);
  const parts = names.filter((name) => BAG_PART.test(name));
  if (names.includes('metadata.yaml')) return parts.length > 0;
  const holdsMore = names.some(
    (name) => !parts.includes(name) && (promisesMotion(name) || isFolder(join(folder, name))),
  );
  const stems = parts.map((name) => name.replace(BAG_PART, ''));
  const bags = new Set(stems.map((stem) => stem.replace(/_\d+$/, '')));
  return !holdsMore && bags.size === 1 && stems.some((stem) => stem.endsWith('_0'));
}

/** False for a file, and for the folder that is one ROS 2 bag. */
export function isFolderOfRecordings(path: string): boolean {
  return isFolder(path) && !isRos2Bag(path);
}

/**
 * The files and ROS 2 bags in a folder and the folders under it, as paths relative to it. Hidden ones are left out, and
 * so are the folders in `avoided`.
 */
export function filesUnder(folder: string, avoided: FileSet): string[] {
  // Links can lead back to a folder above.
  const seen = new FileSet([folder]);
  const search = (inner: string): string[] =>
    namesIn(join(folder, inner)).flatMap((name) => {
      const path = join(folder, inner, name);
      if (!isFolderOfRecordings(path)) return [join(inner, name)];
      if (seen.has(path) || avoided.has(path)) return [];
      seen.add(path);
      return search(join(inner, name));
    });
  return search('');
}

/** Whether a file that was found in a folder, and did not open, was never meant as a recording. */
export function isStray(path: string, error: unknown): boolean {
  if (!(error instanceof InputError) || promisesMotion(path) || isFolder(path)) return false;
  return !hasExtension(path, 'sharedExtensions') || error instanceof NotARecording;
}
