import { Option, type Command } from 'commander';
import type { RecordingOptions } from '../body/recording.js';
import { InputError } from '../errors.js';
import { FileSet } from '../formats/file-identity.js';
import { isStray } from '../formats/find-recordings.js';
import { OUTPUT_EXTENSIONS, writerFor } from '../formats/open-writer.js';
import type { CastOptions } from '../stage/cast.js';
import type { MapOptions } from '../batch/map-recording.js';
import { frameRate, seconds, withPerformanceOptions, withRecordingOptions } from './options.js';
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
    .option('--resample <rate>', 'write this many frames a second, instead of one for each source frame', frameRate)
    .option('--start <seconds>', 'write from this time on, counted from the first frame', seconds)
    .option('--end <seconds>', 'write up to this time', seconds);
  withRecordingOptions(withPerformanceOptions(command)).action(map);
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
  const [{ loadCast }, { openJob, runJob }, { outputsOf }, { naturalFormatOf }] = await Promise.all([
    import('../stage/cast.js'),
    import('../batch/job.js'),
    import('../batch/map-recording.js'),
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
      const job = { input: input.path, recordingOptions: flags, resample: flags.resample, mapOptions: flags };
      const recording = await openJob(job).catch((error: unknown) => {
        if (!input.found || !isStray(input.path, error)) throw error;
        strays.push(input.path);
      });
      if (!recording) continue;
      const file = fileFor(input);
      const outputs = outputsOf(file, flags.performers);
      for (const output of outputs) read.refuseAsOutput(output);
      const onProgress = progressOf(input.path + (inputs.length > 1 ? ` (${index + 1} of ${inputs.length})` : ''));
      await runJob({ ...job, output: file }, cast, { onWarning: warn, onProgress }, recording);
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
