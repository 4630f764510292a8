import { InvalidArgumentError, Option, type Command } from 'commander';
import type { MapOptions } from '../batch/map-recording.js';
import type { RecordingOptions } from '../body/recording.js';
import { OUTPUT_EXTENSIONS } from '../formats/open-writer.js';
import type { CastOptions } from '../stage/cast.js';
import { frameRate, numberBetween, seconds, withPerformanceOptions, withRecordingOptions } from './options.js';

export interface MapFlags extends RecordingOptions, CastOptions, MapOptions {
  readonly output: string;
  readonly format?: string;
  readonly resample?: number;
  readonly order?: string;
  readonly bare?: boolean;
  readonly jobs?: number;
  readonly shard?: { readonly number: number; readonly count: number };
  readonly skipExisting?: boolean;
  readonly report?: string;
}

const MOST_JOBS = 1024;

function shardOf(text: string): MapFlags['shard'] {
  const [, number, count] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).map(Number);
  if (number >= 1 && number <= count) return { number, count };
  throw new InvalidArgumentError('Give I/N, with I from 1 to N, such as 3/16.');
}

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
    .option('--clean', 'look ahead in the recording, for steadier motion at the same times')
    .option('--start <seconds>', 'write from this time on, counted from the first frame', seconds)
    .option('--end <seconds>', 'write up to this time', seconds)
    .option('--bare', "write a CSV as Unitree's and BeyondMimic's: no header, no time, 30 frames a second")
    .option('--order <file>', "a training file's joints and bodies: a list of names, a .npz, or another model")
    .option(
      '--jobs <count>',
      'map this many at once (default: one a core)',
      numberBetween(1, MOST_JOBS, { whole: true }),
    )
    .option('--shard <I/N>', 'map only part I of N, from 1, for a job array', shardOf)
    .option('--skip-existing', 'skip recordings whose output is there and newer')
    .option('--report <file>', 'write a CSV with a row of quality figures for each clip');
  withRecordingOptions(withPerformanceOptions(command)).action(async (paths: string[], flags: MapFlags) =>
    (await import('./map-action.js')).map(paths, flags),
  );
}
