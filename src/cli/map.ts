import { Option, type Command } from 'commander';
import type { Recording, RecordingOptions } from '../body/recording.js';
import { InputError } from '../errors.js';
import { FileSet } from '../formats/file-identity.js';
import { isStray } from '../formats/find-recordings.js';
import { OUTPUT_EXTENSIONS, writerFor } from '../formats/open-writer.js';
import { UNIT_WORDS } from '../recognise/points/units.js';
import type { CastOptions } from '../stage/cast.js';
import type { MapOptions } from '../batch/map-recording.js';
import { frameRate, withPerformanceOptions, withRecordingOptions } from './options.js';
import { complain, inform, progressOf, warn } from './report.js';

interface Flags extends RecordingOptions, CastOptions, MapOptions {
  output: string;
  format?: string;
  resample?: number;
}

const STRAYS_SHOWN = 10;

export function addMapCommand(program: Command): void {
  const format = new Option(
    '--format <format>',
    'the format in an output folder (default: glb for an avatar, bvh for a BVH skeleton, else csv)',
  );
  const command = program
    .command('map')
    .description("write a character's motion for each recording")
    .argument('<input...>', 'recordings, folders of recordings, or "demo"')
    .requiredOption('-o, --output <output>', 'a file, whose extension picks the format; or a folder')
    .addOption(format.choices(OUTPUT_EXTENSIONS.map((extension) => extension.slice(1))))
    .option('--resample <rate>', 'write this many frames a second, instead of one for each source frame', frameRate);
  withRecordingOptions(withPerformanceOptions(command)).action(map);
}

/** People who want an output at 30 frames a second reach for --fps first. */
function warnOfOwnRate({ name, frameCount, duration, assumed }: Recording, { fps, resample }: Flags): void {
  if (fps === undefined || resample !== undefined || duration === 0) return;
  const rate = (frameCount - 1) / duration;
  if (Math.abs(rate / fps - 1) < 0.05 || assumed.times?.startsWith(UNIT_WORDS.frames)) return;
  const own = `it keeps its own times, at ${Number(rate.toPrecision(3))} frames a second`;
  warn(`${name}: ${own}. --fps is for files without times; --resample ${fps} sets the rate of the output.`);
}

function warnOfStrays(strays: readonly string[]): void {
  if (strays.length === 0) return;
  const rest = strays.length > STRAYS_SHOWN ? ` and ${strays.length - STRAYS_SHOWN} more` : '';
  warn(`passed over, as not recordings: ${strays.slice(0, STRAYS_SHOWN).join(', ')}${rest}.`);
}

async function map(paths: string[], flags: Flags): Promise<void> {
  const { listInputs, namerIn, namesFolder } = await import('./map-files.js');
  const intoFolder = namesFolder(paths, flags.output, flags.format);
  if (!intoFolder) await writerFor(flags.output);
  const [{ loadCast }, { openRecording }, { mapRecording, outputsOf }, { resample }, { naturalFormatOf }] =
    await Promise.all([
      import('../stage/cast.js'),
      import('../formats/open-recording.js'),
      import('../batch/map-recording.js'),
      import('../body/resample.js'),
      import('../formats/display.js'),
    ]);
  const cast = await loadCast(flags);
  cast.character.warnings.forEach(warn);
  const settings = [flags.character, flags.mapping, flags.path, flags.layout];
  const inputs = listInputs(paths, new FileSet([...settings, flags.output]));
  const read = new FileSet([...settings, ...inputs.map(({ path }) => path)]);
  const format = flags.format ?? naturalFormatOf(cast.character);
  const fileFor = intoFolder ? namerIn(flags.output, format) : () => flags.output;
  const strays: string[] = [];

  for (const [index, input] of inputs.entries()) {
    try {
      const recording = await openRecording(input.path, flags).catch((error: unknown) => {
        if (!input.found || !isStray(input.path, error)) throw error;
        strays.push(input.path);
      });
      if (!recording) continue;
      const file = fileFor(input);
      const outputs = outputsOf(file, flags.performers);
      for (const output of outputs) read.refuseAsOutput(output);
      recording.warnings.forEach(warn);
      warnOfOwnRate(recording, flags);
      const onProgress = progressOf(input.path + (inputs.length > 1 ? ` (${index + 1} of ${inputs.length})` : ''));
      const timed = flags.resample === undefined ? recording : resample(recording, flags.resample);
      await mapRecording(timed, cast, file, { ...flags, onWarning: warn, onProgress });
      if (intoFolder) inform(`${input.path} -> ${outputs.join(', ')}`);
    } catch (error) {
      complain(error);
      process.exitCode = 1;
    }
  }
  if (strays.length === inputs.length) {
    const remedy = 'Name a folder of recordings; "standin inspect FILE" says why a file is not one.';
    throw new InputError({ file: paths.join(', '), cause: 'it holds no recordings', remedy });
  }
  warnOfStrays(strays);
}
