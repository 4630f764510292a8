import { isJointLabel } from '../../body/joint-labels.js';
import type { Recording, RecordingOptions } from '../../body/recording.js';
import { InputError } from '../../errors.js';
import { memorySource, type ByteSource } from '../bytes.js';
import { NotARecording } from '../not-a-recording.js';
import { nobodyTracked, NotHuman, refuseMarkers } from '../../recognise/points/refusals.js';
import { chooseLayout } from '../layout/choose-layout.js';
import { createContext, type Context } from '../../recognise/points/context.js';
import { openFrames } from '../../recognise/points/recording.js';
import { peekText } from '../text.js';
import { sortedByFrame } from './by-joint.js';
import { columnNames, namedColumns } from './header.js';
import { findMistake } from './mistakes.js';
import { isNtuSkeleton, ntuFrames } from './ntu.js';
import { openTable, type Table } from './rows.js';
import { tableFrames } from './table-frames.js';

/** Opening a table takes several passes, so a file up to this size is read only once. */
const SMALL_BYTES = 1 << 18;

/** A table may have a list of joints on each line, but no keys, and no list of such lists. */
function holdsJson(head: string): boolean {
  const hasKeys = /^\s*[[{][\s[{]*"[^"\n]+"\s*:/m.test(head.slice(0, 2000));
  return hasKeys || /^\s*\[\s*\[(\s*\[|([^,[\]]+,){40})/m.test(head.slice(0, 4000));
}

export async function recordingOfTable(table: Table, context: Context): Promise<Recording> {
  const named = [...namedColumns(columnNames(table)).keys()];
  for (const labels of named.some(isJointLabel) ? [named] : [named, ...table.headings])
    refuseMarkers(table.name, labels);
  try {
    return await openFrames(tableFrames(table, context), context);
  } catch (error) {
    if (!(error instanceof NotHuman)) throw error;
    const sorted = await sortedByFrame(table);
    if (sorted) return openFrames(tableFrames(sorted, context), context);
    throw (await findMistake(table, context)) ?? error;
  }
}

/** Opens a table of joint positions, or an NTU skeleton. */
export async function openTableRecording(file: ByteSource, options: RecordingOptions): Promise<Recording> {
  const source = file.size <= SMALL_BYTES ? memorySource(file.name, await file.read(0, file.size)) : file;
  const context = createContext(source.name, await chooseLayout(options.layout), options);
  const head = await peekText(source);
  if (isNtuSkeleton(head)) return openFrames(ntuFrames(source, context), context);
  if (holdsJson(head)) {
    throw new InputError({
      file: source.name,
      place: 'line 1',
      cause: 'text stands above its JSON',
      remedy: 'Remove that text.',
    });
  }
  const table = await openTable(source);
  if (table) return recordingOfTable(table, context);
  if (/(?:\b0[.,]?0*[\s,;|]+){3}|\bnan\b|\d[,;\t]{20}|z\r?\n(\d[\d.]*\s+){3}/i.test(head))
    throw nobodyTracked(source.name);
  throw new NotARecording({
    file: source.name,
    cause: 'it is not a recording: it holds no rows of joint positions',
    remedy: 'Name a ROS bag, MCAP, BVH, glTF, VRMA, JSON or a table with x, y and z for each joint.',
  });
}
