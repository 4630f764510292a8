import type { Recording, RecordingOptions } from '../../body/recording.js';
import { InputError } from '../../errors.js';
import { createContext, type Context, type Warn } from '../../recognise/points/context.js';
import { figuresIn, isList, isNested } from '../../recognise/points/figures.js';
import { openFrames } from '../../recognise/points/recording.js';
import { nobodyTracked, NotHuman } from '../../recognise/points/refusals.js';
import { openSeries } from '../../recognise/points/series-frames.js';
import {
  compareKeys,
  holdsSomeone,
  leavesOf,
  OPENING_ENTRIES,
  seriesAt,
  seriesIn,
  type Entry,
  type Series,
} from '../../recognise/points/series.js';
import { clockNamed } from '../../recognise/points/stamps.js';
import type { ByteSource } from '../bytes.js';
import { chooseLayout } from '../layout/choose-layout.js';
import { NotARecording } from '../not-a-recording.js';
import { recordingOfTable } from '../table/recording.js';
import { seriesAsTable } from './as-table.js';
import { isSkeletonMessage, messageFrames } from './messages.js';
import { openRecords, readDocument, type Records } from './records.js';

/** The file's own records as the frames, read as a stream. `length` counts only as far as the opening reaches. */
async function streamedSeries(
  records: Records,
  warn: Warn,
): Promise<Series & { first: readonly Entry[]; beside: Record<string, unknown> }> {
  const [opening, first]: Entry[][] = [[], []];
  const beside = new Map<string, unknown>();
  let length = 0;
  for await (const batch of records(warn)) {
    for (const record of batch) {
      if (record.key !== undefined) continue;
      if (length++ < OPENING_ENTRIES) first.push(record);
      if (holdsSomeone(record.value) || isSkeletonMessage(record.value)) opening.push(record);
    }
    if (opening.length >= OPENING_ENTRIES) break;
  }
  // The rate and the joints' names may follow the frames.
  for await (const batch of records(warn, Infinity)) for (const { key = '', value } of batch) beside.set(key, value);
  async function* read(onWarning: Warn, mark?: number): AsyncGenerator<Entry[]> {
    for await (const batch of records(onWarning, mark)) yield batch.filter(({ key }) => key === undefined);
  }
  const members = Object.fromEntries(beside);
  return { path: '', length, opening, first, beside: members, around: [members], read };
}

/** Opens JSON or JSON Lines from a tracker, or of our own skeleton messages. */
export async function openJsonRecording(source: ByteSource, options: RecordingOptions): Promise<Recording> {
  const context = createContext(source.name, await chooseLayout(options.layout), options);
  const records = await openRecords(source);
  const stream = await streamedSeries(records, context.warn);
  const message = stream.opening.map(({ value }) => value).find(isSkeletonMessage);
  if (message) return openFrames(messageFrames(source.name, message, records), context);

  // Few records may be takes, people or columns, with the frames further in. Times may be a list of their own.
  const given = context.choice.paths?.frames;
  const hasTimeList = Object.entries(stream.beside).some(([key, value]) => clockNamed(key) && isList(value));
  const isUnsorted = stream.first.some(
    ({ name = '' }, at) => at > 0 && compareKeys(stream.first[at - 1].name ?? '', name) > 0,
  );
  const isStreamPoor = hasTimeList || isUnsorted;
  const isCut = context.warnings.length > 0;
  const isHeld = given !== undefined || isStreamPoor || stream.length < OPENING_ENTRIES;
  const document = isHeld ? await readDocument(source, isCut) : undefined;
  // The frame in which the file was cut is left out.
  const inner = given === undefined ? seriesIn(document, Number(isCut)) : [seriesAt(document, given, source.name)];
  const after = inner.findIndex(({ length }) => length < stream.length + Number(!isStreamPoor));
  const candidates = given === undefined ? inner.toSpliced(after < 0 ? inner.length : after, 0, stream) : inner;
  const opened = await openSeries('JSON', candidates, context, options);
  if (opened && !(opened instanceof InputError)) return opened;

  const longest = stream.length > 1 && given === undefined ? stream : candidates[0];
  const table =
    context.choice.paths?.joints === undefined ? await seriesAsTable(source.name, longest, context.warn) : undefined;
  const asTable =
    table &&
    (await recordingOfTable(table, context).catch((error: unknown) => {
      if (error instanceof InputError) return error;
      throw error;
    }));
  if (asTable && !(asTable instanceof InputError)) return { ...asTable, format: `JSON as a ${asTable.format}` };
  const refusals = [opened, asTable].filter((each) => each !== undefined);
  if (isCut && stream.length === 0)
    throw new InputError({
      file: source.name,
      cause: 'it is cut short before its first whole frame',
      remedy: 'Copy it again.',
    });
  // Settings often hold one list of numbers, and a folder of recordings may hold settings.
  if (opened instanceof NotHuman && candidates.every(({ opening }) => opening.length <= 1))
    throw new NotARecording(opened.fault);
  throw refusals.find((error) => !(error instanceof NotHuman)) ?? opened ?? noJoints(stream, context);
}

function noJoints({ first, length }: Series & { first: readonly Entry[] }, { file, choice }: Context): InputError {
  const values = first.map(({ value }) => value);
  const keys = [...new Set(values.flatMap((value) => (isNested(value) && !isList(value) ? Object.keys(value) : [])))];
  const isEmpty = (value: unknown): boolean =>
    leavesOf(value).filter((leaf) => typeof leaf.value === 'number' && leaf.value !== 0).length < 12;
  const hasPlace =
    keys.some((key) => /bod(y|ies)|joints|landmarks|people|keypoints|skeletons/i.test(key)) ||
    values.some((value) => figuresIn(value).length > 0);
  if (choice.paths?.joints !== undefined)
    return new InputError({
      file,
      cause: `its frames have no joints at "${choice.paths.joints}"`,
      remedy: 'Correct paths.joints.',
    });
  if (hasPlace && values.every(isEmpty)) return nobodyTracked(file);
  const named = keys.length > 0 ? `, whose keys are ${keys.slice(0, 12).join(', ').slice(0, 300)}` : '';
  return new NotARecording({
    file,
    cause: `it is not a recording: no joint positions were found in its ${length === 1 ? 'one value' : `${length} values`}${named}`,
    remedy: 'If it has some, point at them with "paths" in a layout file (see docs/recordings.md).',
  });
}
