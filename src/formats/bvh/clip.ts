import { DEFAULT_FPS } from '../../body/recording.js';
import { InputError } from '../../errors.js';
import type { Clip, Key } from '../../rig/clip.js';
import { createPose, type Pose } from '../../rig/pose.js';
import type { ByteSource } from '../bytes.js';
import { streamLines } from '../text.js';
import { BvhChannels } from './channels.js';
import { isRow, RowScanner } from './rows.js';
import { scanBvh, type BvhFile } from './scan.js';

export interface BvhClip extends Clip {
  readonly frameTime: number;
  readonly positionsAdd: boolean;
  /** Valid poses from all through the file. */
  readonly samples: readonly Pose[];
  readonly warnings: readonly string[];
}

/** Seconds. Outside these, a Frame Time is no time between frames. */
const SHORTEST_FRAME = 1e-5;
const LONGEST_FRAME = 3600;

const isZero = (row: Float64Array): boolean => row.every((value) => value === 0);

function warningsOf({ isCut, statedFrames, frameCount, nodes }: BvhFile, hasTime: boolean): string[] {
  const roots = nodes.filter(({ parent }) => parent < 0);
  const miscounted = Number.isFinite(statedFrames) && statedFrames !== frameCount;
  return [
    isCut && `it is cut short in the middle of a frame; the ${frameCount} whole frames before the cut are read`,
    !isCut && miscounted && `its header says ${statedFrames} frames, but it has ${frameCount}; all are read`,
    !hasTime && 'it has no valid Frame Time; give its rate with --fps',
    roots.length > 1 && `it has ${roots.length} skeletons; only one is used`,
  ].filter((warning) => warning !== false);
}

/** Opens a BVH file of any skeleton. Its frames are read as they are asked for. `fps` is for a file with no Frame Time. */
export async function openBvhClip(source: ByteSource, fps = DEFAULT_FPS): Promise<BvhClip> {
  const file = await scanBvh(source);
  const { width, frameCount, firstLine, linesPerFrame } = file;
  const hasTime = file.frameTime >= SHORTEST_FRAME && file.frameTime <= LONGEST_FRAME;
  const frameTime = hasTime ? file.frameTime : 1 / fps;
  const newScanner = (): RowScanner => new RowScanner(width, file.samples.at(0));
  const sampler = newScanner();
  const rows = file.samples
    .flatMap((text) => (sampler.scan(text) === width && sampler.badWord === undefined ? [sampler.values.slice()] : []))
    .filter((row) => row.every(Number.isFinite));
  // A row of zeros is the rest pose at the origin. After the first frame of a capture, it is a dropout.
  const zerosAreLost = rows.filter(isZero).length < rows.length / 2 && rows.every((row) => isZero(row) || row[1] !== 0);
  const moving = zerosAreLost ? rows.filter((row) => !isZero(row)) : rows;
  const channels = new BvhChannels(file.nodes, moving);

  const refuse = (line: number, cause: string): never => {
    const remedy = 'Correct or remove that row, or export the file again.';
    throw new InputError({ file: source.name, place: `line ${line}`, cause, remedy });
  };

  async function* keys(from = 0): AsyncGenerator<Key> {
    const scanner = newScanner();
    const pose = createPose(channels.rig);
    let [line, row, count] = [0, 0, 0];
    for await (const lines of streamLines(source)) {
      for (const text of lines) {
        if (++line < firstLine || !isRow(text)) continue;
        const frame = Math.floor(row++ / linesPerFrame);
        if (frame >= frameCount) return;
        if (frame * frameTime < from) continue;
        count = scanner.scan(text, count);
        if (scanner.badWord !== undefined) refuse(line, `"${scanner.badWord}" is not a number`);
        if (row % linesPerFrame > 0) continue;
        if (count !== width) refuse(line, `this frame has ${count} numbers, but the hierarchy has ${width} channels`);
        count = 0;
        if (zerosAreLost && frame > 0 && isZero(scanner.values)) scanner.values.fill(NaN);
        yield { time: frame * frameTime, pose: channels.pose(pose, scanner.values) };
      }
    }
  }

  return {
    rig: channels.rig,
    frameCount,
    frameTime,
    duration: Math.max(0, frameCount - 1) * frameTime,
    positionsAdd: channels.positionsAdd,
    samples: moving.map((row) => channels.pose(createPose(channels.rig), row)),
    warnings: warningsOf(file, hasTime).map((warning) => `${source.name}: ${warning}.`),
    keys,
  };
}
