import { existsSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import { basename, extname, join, parse } from 'node:path';
import { Option, type Command } from 'commander';
import type { RecordingOptions } from '../body/recording.js';
import { InputError } from '../errors.js';
import { OUTPUT_EXTENSIONS, writerFor } from '../formats/open-writer.js';
import { explainWriteFailure } from '../formats/output-file.js';
import type { CastOptions } from '../stage/cast.js';
import type { MapOptions } from '../stage/map-recording.js';
import { frameRate, withPerformanceOptions, withRecordingOptions } from './options.js';
import { complain, progressOf, warn } from './report.js';

interface Flags extends RecordingOptions, CastOptions, MapOptions {
  output: string;
  format?: string;
  resample?: number;
}

export function addMapCommand(program: Command): void {
  const format = new Option(
    '--format <format>',
    'the format in an output folder (default: glb for an avatar, else csv)',
  );
  const command = program
    .command('map')
    .description("write a character's motion for each recording")
    .argument('<input...>', 'recordings, or "demo"')
    .requiredOption('-o, --output <output>', 'a file, whose extension picks the format; or a folder')
    .addOption(format.choices(OUTPUT_EXTENSIONS.map((extension) => extension.slice(1))))
    .option('--resample <rate>', 'write this many frames a second, instead of one for each source frame', frameRate);
  withRecordingOptions(withPerformanceOptions(command)).action(map);
}

function namesFolder(inputs: readonly string[], { output, format }: Flags): boolean {
  const status = statSync(output, { throwIfNoEntry: false });
  if (status?.isDirectory() || /[\\/]$/.test(output)) return true;
  const namesFile = status !== undefined || OUTPUT_EXTENSIONS.includes(extname(output).toLowerCase());
  if (namesFile && inputs.length > 1) {
    throw new InputError({
      file: output,
      cause: 'several inputs cannot go into one file',
      remedy: 'Name a folder, and give --format.',
    });
  }
  return !namesFile && (inputs.length > 1 || format !== undefined);
}

/** A file for each input, under the input's own name. Inputs that share a name are told apart by a number. */
function filesIn(folder: string, inputs: readonly string[], format: string): string[] {
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw explainWriteFailure(folder, error);
  }
  const taken = new Set<string>();
  return inputs.map((input) => {
    const stem = parse(basename(input).replace(/\.gz$/i, '')).name;
    let name = stem;
    for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${stem}_${number}`;
    taken.add(name.toLowerCase());
    return join(folder, `${name}.${format}`);
  });
}

async function map(inputs: string[], flags: Flags): Promise<void> {
  const intoFolder = namesFolder(inputs, flags);
  if (!intoFolder) await writerFor(flags.output);
  const [{ loadCast }, { openRecording }, { mapRecording, outputsOf }, { resample }] = await Promise.all([
    import('../stage/cast.js'),
    import('../formats/open-recording.js'),
    import('../stage/map-recording.js'),
    import('../body/resample.js'),
  ]);
  const cast = await loadCast(flags);
  cast.character.warnings.forEach(warn);
  const format = flags.format ?? { urdf: 'csv', gltf: 'glb', skeleton: 'bvh' }[cast.character.looks.kind];
  const files = intoFolder ? filesIn(flags.output, inputs, format) : [flags.output];
  const read = new Set(
    [...inputs, flags.character ?? ''].filter((path) => existsSync(path)).map((path) => realpathSync(path)),
  );

  for (const [index, input] of inputs.entries()) {
    try {
      const clash = outputsOf(files[index], flags.performers).find(
        (file) => existsSync(file) && read.has(realpathSync(file)),
      );
      if (clash)
        throw new InputError({ file: clash, cause: 'it is both an input and the output', remedy: 'Write elsewhere.' });
      const recording = await openRecording(input, flags);
      recording.warnings.forEach(warn);
      const onProgress = progressOf(inputs.length > 1 ? `${input} (${index + 1} of ${inputs.length})` : input);
      const timed = flags.resample === undefined ? recording : resample(recording, flags.resample);
      await mapRecording(timed, cast, files[index], { ...flags, onWarning: warn, onProgress });
    } catch (error) {
      complain(error);
      process.exitCode = 1;
    }
  }
}
