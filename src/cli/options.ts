import { InvalidArgumentError, Option, type Command } from 'commander';
import { FPS_RANGE } from '../body/recording.js';
import { LIMITS } from '../limits.js';

export function numberBetween(lowest: number, highest: number, { whole = false } = {}): (text: string) => number {
  return (text) => {
    const value = text.trim() === '' ? NaN : Number(text);
    if (value >= lowest && value <= highest && (!whole || Number.isInteger(value))) return value;
    throw new InvalidArgumentError(`Give a ${whole ? 'whole ' : ''}number from ${lowest} to ${highest}.`);
  };
}

export const frameRate = numberBetween(...FPS_RANGE);

/** A time in a recording. */
export const seconds = numberBetween(0, 1e9);

/** The flags of `RecordingOptions`, for every command that reads recordings. */
export function withRecordingOptions(command: Command): Command {
  const sides = new Option('--sides <sides>', "whether a tracker's left and right are the performer's own");
  return command
    .option('--layout <layout>', 'the joints of a table or JSON file: a tracker, or a layout file')
    .option('--fps <rate>', 'frames a second of a file that has no times (default: 30)', frameRate)
    .addOption(sides.choices(['auto', 'as-named', 'swapped']))
    .option('--animation <name>', 'which animation of a glTF file, by name or index')
    .option(
      '--body-model <path>',
      "a SMPL model's .npz, or a folder of them, for exact shapes (default: an average adult)",
    );
}

/** The flags that choose a character and its mapping, and those of `PipelineOptions`. */
export function withPerformanceOptions(command: Command): Command {
  const performers = new Option('--performers <count>', 'give each of this many performers a copy of the character');
  return command
    .option('--character <character>', 'a URDF, xacro, glTF, VRM or BVH file, or stand, mannequin or cylinder')
    .option('--mapping <file>', "a mapping file (default: the character's own, or one worked out)")
    .option('--path <file>', 'key frames of a path that carries the character')
    .option('--performer <id>', 'follow only this performer (default: the first seen)')
    .addOption(performers.argParser(numberBetween(1, LIMITS.performers, { whole: true })).conflicts('performer'))
    .option('--mirror', 'move as a mirror image of the performer')
    .option('--raw', 'no smoothing, calibration, loss handling or speed limits');
}
