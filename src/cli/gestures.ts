import type { Command } from 'commander';
import { InputError } from '../errors.js';
import type { GestureSet } from '../gesture/set.js';
import type { GestureFileOptions } from '../batch/gesture-files.js';
import { withRecordingOptions } from './options.js';
import { inform, progressOf, warn } from './report.js';

/** In place of a set's file: the built-in gestures alone. */
const BUILT_IN = 'built-in';
const CLIPS = 'a CSV with the columns file,label and optionally start,end in seconds';

export function addGesturesCommand(program: Command): void {
  const gestures = program.command('gestures').description('learn gestures from examples, and find them in recordings');
  const subcommand = (name: string): Command =>
    withRecordingOptions(gestures.command(name)).option(
      '--performer <id>',
      'follow only this performer (default: the first seen)',
    );

  subcommand('learn')
    .description('make a gesture set from labelled clips')
    .argument('<clips>', CLIPS)
    .requiredOption('-o, --output <set>', 'the set, a JSON file')
    .action(learn);
  subcommand('classify')
    .description('print the gesture that each clip shows, or "none"')
    .argument('<set>', 'a gesture set')
    .argument('<clips>', CLIPS)
    .option('--closed', 'always print the nearest gesture')
    .action(classify);
  subcommand('spot')
    .description('print when each gesture is performed in a recording')
    .argument('<set>', `a gesture set, or ${BUILT_IN} for the built-in gestures alone`)
    .argument('<recording>', 'a recording')
    .option('--built-in', "print the built-in gestures as well as the set's")
    .action(spot);
}

async function learn(list: string, flags: GestureFileOptions & { output: string }): Promise<void> {
  const { serializeGestureSet } = await import('../formats/gestures/set-file.js');
  const { writeWholeFile } = await import('../formats/output-file.js');
  const { listGestures } = await import('../gesture/set.js');
  const { learnFromList } = await import('../batch/gesture-files.js');
  // Guards the list and the recordings against a slip of the hand.
  if (!/\.json$/i.test(flags.output)) {
    throw new InputError({
      file: flags.output,
      cause: 'a gesture set is a JSON file',
      remedy: 'End its name with .json.',
    });
  }
  const set = await learnFromList(list, { ...flags, onWarning: warn, onProgress: progressOf(list) });
  await writeWholeFile(flags.output, (sink) => sink.write(serializeGestureSet(set)));
  const counts = listGestures(set).map(({ name, examples }) => `${name} (${examples})`);
  inform(`${flags.output} holds examples of ${counts.join(', ')}.`);
}

async function classify(file: string, list: string, flags: GestureFileOptions & { closed?: boolean }): Promise<void> {
  const { classifyList } = await import('../batch/gesture-files.js');
  const results = await classifyList(await openSet(file), list, {
    ...flags,
    onWarning: warn,
    onProgress: progressOf(list),
  });
  await print(
    'file,label',
    results.map((result) => [result.file, result.label]),
  );
}

async function spot(file: string, path: string, flags: GestureFileOptions & { builtIn?: boolean }): Promise<void> {
  const { openRecording } = await import('../formats/open-recording.js');
  const { spotInRecording } = await import('../batch/gesture-files.js');
  const set = file === BUILT_IN ? { examples: [] } : await openSet(file);
  const recording = await openRecording(path, flags);
  recording.warnings.forEach(warn);
  const builtIn = flags.builtIn ?? file === BUILT_IN;
  const events = await spotInRecording(set, recording, { ...flags, builtIn, onProgress: progressOf(path) });
  await print(
    'start,end,label',
    events.map(({ start, end, name }) => [start.toFixed(3), end.toFixed(3), name]),
  );
}

async function openSet(file: string): Promise<GestureSet> {
  const { fileSource } = await import('../formats/bytes.js');
  const { readGestureSet } = await import('../formats/gestures/set-file.js');
  const { NO_GESTURE } = await import('../gesture/set.js');
  const set = await readGestureSet(await fileSource(file));
  if (set.examples.some(({ name }) => name !== NO_GESTURE)) return set;
  throw new InputError({
    file,
    cause: 'the set holds no gestures',
    remedy: 'Teach one in the dashboard, or with "standin gestures learn".',
  });
}

async function print(header: string, rows: readonly (readonly string[])[]): Promise<void> {
  const { csvField } = await import('../formats/joint-states/csv.js');
  process.stdout.write([header, ...rows.map((row) => row.map(csvField).join(','))].join('\n') + '\n');
}
