import { availableParallelism } from 'node:os';
import { extname, resolve } from 'node:path';
import { listInputs, nameOutputs, namesFolder, type Namesakes } from '../batch/data-set/files.js';
import { isUpToDate, mapAll } from '../batch/data-set/map-all.js';
import { refuseBackwardRange } from '../batch/map-range.js';
import { readRows, ReportTable } from '../batch/report/table.js';
import { DEFAULT_FPS } from '../body/recording.js';
import { InputError } from '../errors.js';
import { naturalFormatOf } from '../formats/display.js';
import { FileSet } from '../formats/file-identity.js';
import { folded } from '../formats/file-names.js';
import { writerFor } from '../formats/open-writer.js';
import { readOrder } from '../formats/training/order.js';
import { expandWildcards } from '../formats/wildcards.js';
import { loadCast } from '../stage/cast.js';
import { MapMessages } from './map-messages.js';
import type { MapFlags } from './map.js';
import { inform, progressOf, warn } from './report.js';

/** On a terminal, more inputs than this get the progress line alone, and no line each. */
const MOST_LISTED = 20;
/** Milliseconds between saves of the report. */
const SAVE_INTERVAL = 10_000;

function refuseIdleFlags({ bare, order }: MapFlags, format: string): void {
  if (bare && format !== 'csv')
    throw new InputError({ cause: `--bare is for .csv, and the output is .${format}`, remedy: 'Leave it out.' });
  if (order !== undefined && !bare && format !== 'npz' && format !== 'pkl')
    throw new InputError({ cause: '--order is for training files', remedy: 'Write a .npz or .pkl, or add --bare.' });
}

function refuseReportName(report: string, read: FileSet, groups: readonly Namesakes[]): void {
  read.refuseAsOutput(report);
  const keyOf = (path: string): string => folded(resolve(path));
  if (groups.some(({ outputs }) => outputs.some((output) => keyOf(output) === keyOf(report))))
    throw new InputError({ file: report, cause: 'it is both the report and an output', remedy: 'Rename the report.' });
}

export async function map(inputArguments: string[], flags: MapFlags): Promise<void> {
  const paths = inputArguments.flatMap(expandWildcards);
  const { output, shard, bare, report, skipExisting = false } = flags;
  const intoFolder = namesFolder(paths, output, flags.format);
  if (!intoFolder) await writerFor(output);
  refuseBackwardRange(flags);
  const cast = await loadCast(flags);
  cast.character.warnings.forEach(warn);
  const format = intoFolder
    ? (flags.format ?? naturalFormatOf(cast.character))
    : extname(output).slice(1).toLowerCase();
  refuseIdleFlags(flags, format);
  const order = flags.order === undefined ? undefined : await readOrder(flags.order, cast.character, warn);

  const settings = [...cast.files, flags.layout, flags.order, flags.bodyModel].filter((path) => path !== undefined);
  const earlier = report === undefined ? undefined : readRows(report);
  const inputs = listInputs(paths, new FileSet([...settings, output, earlier && report]));
  const read = new FileSet([...settings, ...inputs.map(({ path }) => path)]);
  const all = intoFolder ? nameOutputs(inputs, output, format) : [{ inputs, outputs: [output] }];
  const groups = all.filter((_, index) => !shard || index % shard.count === shard.number - 1);
  const ours = groups.flatMap((group) => group.inputs).map(({ path }) => path);
  const count = ours.length;
  if (report !== undefined) refuseReportName(report, read, all);
  const table = report === undefined ? undefined : new ReportTable(report, ours, (skipExisting && earlier) || []);
  // Saved at once, to find a fault of its path before the work; and then often, for a rerun after an interruption.
  if (!earlier) await table?.save();
  let saving = Promise.resolve();
  const save = (): Promise<void> => (saving = saving.catch(() => {}).then(() => table?.save()));
  const timer = setInterval(() => void save().catch(() => {}), SAVE_INTERVAL).unref();
  const messages = new MapMessages(intoFolder && (count <= MOST_LISTED || !process.stderr.isTTY));
  const progress = progressOf(count === 1 ? ours[0] : output);
  await mapAll({
    groups,
    cast,
    settings: {
      recordingOptions: flags,
      mapOptions: flags,
      // A bare CSV cannot state its rate.
      resample: flags.resample ?? (bare ? DEFAULT_FPS : undefined),
      order,
      bare,
      makesFolder: intoFolder,
      isMeasured: table !== undefined,
    },
    read,
    threads: flags.jobs ?? availableParallelism(),
    isDone: (input, outputs) =>
      skipExisting && (table?.hasFigures(input) ?? true) && isUpToDate(outputs, [input, ...settings]),
    onProgress: (share, finished) => progress(share, count > 1 ? `${finished} of ${count}` : undefined),
    onClip(clip) {
      messages.tell(clip);
      table?.add(clip);
      if (clip.error !== undefined) process.exitCode = 1;
    },
  });
  progress(1);
  clearInterval(timer);
  await save();
  if (messages.strays.length === inputs.length) {
    const remedy = 'Name a folder of recordings; "standin inspect FILE" says why a file is not one.';
    throw new InputError({ file: paths.join(', '), cause: 'it holds no recordings', remedy });
  }
  messages.sumUp(!flags.clean && !flags.raw);
  if (table) inform(table.summary());
}
