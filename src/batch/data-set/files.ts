// Which files `map` reads, and what their outputs are called.
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { InputError } from '../../errors.js';
import type { FileSet } from '../../formats/file-identity.js';
import { folded } from '../../formats/file-names.js';
import { filesUnder, isFolderOfRecordings } from '../../formats/find-recordings.js';
import { DEMO } from '../../formats/open-recording.js';
import { namesFormat } from '../../formats/open-writer.js';
import { stemOf } from '../../formats/stem.js';

export interface Input {
  readonly path: string;
  /** Its place in an output folder, still with its own extension. */
  readonly place: string;
  /** Found in a folder, and so perhaps no recording at all. */
  readonly found: boolean;
}

const isBatch = (path: string): boolean => path !== DEMO && isFolderOfRecordings(path);

/** Puts each folder's files in its place. `others` are the character, the output and the like, which may lie in it. */
export function listInputs(paths: readonly string[], others: FileSet): Input[] {
  return paths.flatMap((path): Input[] => {
    const name = basename(resolve(path));
    if (!isBatch(path)) return [{ path, place: name, found: false }];
    if (others.has(path))
      throw new InputError({ file: path, cause: 'it is both an input and the output', remedy: 'Name another folder.' });
    return filesUnder(path, others)
      .map((file) => ({ path: join(path, file), place: paths.length > 1 ? join(name, file) : file, found: true }))
      .filter((input) => !others.has(input.path));
  });
}

/** Whether the output is a folder, with a file for each input. */
export function namesFolder(paths: readonly string[], output: string, format: string | undefined): boolean {
  const refuse = (cause: string, remedy: string): never => {
    throw new InputError({ file: output, cause, remedy });
  };
  const exists = existsSync(output);
  if ((exists && statSync(output).isDirectory()) || /[\\/]$/.test(output)) return true;
  const several = paths.length > 1 || isBatch(paths[0]);
  if (!exists && !namesFormat(output)) return several || format !== undefined;
  if (several) refuse('several recordings cannot go into one file', 'Name a folder, and give --format.');
  if (format !== undefined && extname(output).toLowerCase() !== `.${format}`)
    refuse(`its extension disagrees with --format ${format}`, 'Leave out --format, which is for an output folder.');
  return false;
}

/** Inputs whose outputs would have one name. Those that turn out to be recordings take `outputs` in turn. */
export interface Namesakes {
  readonly inputs: readonly Input[];
  readonly outputs: readonly string[];
}

/** Names the outputs from the inputs' names alone, so that every thread and every shard agrees on them. */
export function nameOutputs(inputs: readonly Input[], folder: string, format: string): Namesakes[] {
  const groups = new Map<string, { stem: string; inputs: Input[] }>();
  for (const input of inputs) {
    const stem = join(folder, dirname(input.place), stemOf(input.place));
    const group = groups.get(folded(stem)) ?? { stem, inputs: [] };
    group.inputs.push(input);
    groups.set(folded(stem), group);
  }
  return [...groups.values()].map(({ stem, inputs }) => {
    const names = [stem];
    for (let number = 2; names.length < inputs.length; number++)
      if (!groups.has(folded(`${stem}_${number}`))) names.push(`${stem}_${number}`);
    return { inputs, outputs: names.map((name) => `${name}.${format}`) };
  });
}
