// Many clips, on several cores. A clip's bytes depend on nothing but its own job.
import { statSync } from 'node:fs';
import { InputError } from '../../errors.js';
import type { FileSet } from '../../formats/file-identity.js';
import { sum } from '../../math/lists.js';
import type { Cast } from '../../pipeline/cast.js';
import { JobRunner } from '../job-runner.js';
import { outputsOf } from '../map-recording.js';
import { mapClip, type ClipJob, type ClipResult } from './clip.js';
import type { Input, Namesakes } from './files.js';

export interface Clip extends Omit<ClipResult, 'fault'> {
  readonly input: string;
  readonly outputs: readonly string[];
  readonly error?: unknown;
}

export interface DataSet {
  readonly groups: readonly Namesakes[];
  readonly cast: Cast;
  readonly settings: Omit<ClipJob, 'input' | 'output' | 'found' | 'isDone'>;
  /** The files that no output may replace. */
  readonly read: FileSet;
  readonly threads: number;
  readonly isDone: (input: string, outputs: readonly string[]) => boolean;
  /** Called in the order of the groups, however the threads run. */
  readonly onClip: (clip: Clip) => void;
  /** With the share of the work, judged by the inputs' sizes, and the count of inputs that are finished. */
  readonly onProgress: (share: number, finished: number) => void;
}

/** An input that is more than this share of one thread's work goes first, or that thread would end long after the rest. */
const LARGE = 0.1;

function statusOf(path: string): { size: number; mtimeMs: number } | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** Outputs appear whole or not at all, so one that is newer than all it was made from is done. */
export function isUpToDate(outputs: readonly string[], sources: readonly string[]): boolean {
  const newest = Math.max(...sources.map((path) => statusOf(path)?.mtimeMs ?? 0));
  return outputs.every((path) => (statusOf(path)?.mtimeMs ?? -1) >= newest);
}

export async function mapAll({
  groups,
  cast,
  settings,
  read,
  threads,
  isDone,
  onClip,
  onProgress,
}: DataSet): Promise<void> {
  const sizes = new Map(
    groups.flatMap(({ inputs }) => inputs.map((input) => [input, statusOf(input.path)?.size ?? 1])),
  );
  const sizeOf = (input: Input): number => sizes.get(input) ?? 0;
  let [total, done, finished] = [sum([...sizes.values()]), 0, 0];

  async function mapInput(input: Input, output: string, isAlone: boolean, runner?: JobRunner): Promise<Clip> {
    const clip = { input: input.path, outputs: outputsOf(output, settings.mapOptions?.performers) };
    let counted = 0;
    const count = (share: number): void => {
      done += sizeOf(input) * (share - counted);
      counted = share;
      onProgress(done / total, finished);
    };
    try {
      for (const file of clip.outputs) read.refuseAsOutput(file);
      const job = {
        ...settings,
        input: input.path,
        found: input.found,
        output,
        isDone: isDone(input.path, clip.outputs),
      };
      if (job.isDone && isAlone) return { ...clip, status: 'kept' };
      const watcher = { onProgress: count };
      const { fault, ...result } = await (runner?.run('mapClip', job, watcher) ?? mapClip(job, cast, watcher));
      return { ...clip, ...result, error: fault && new InputError(fault) };
    } catch (error) {
      return { ...clip, status: 'failed', error };
    } finally {
      // What took no time must not count toward the time that is left.
      total -= sizeOf(input) * (1 - counted);
      finished++;
    }
  }

  const untold = new Map<number, Clip[]>();
  let told = 0;
  async function mapGroup(index: number, runner?: JobRunner): Promise<void> {
    const { inputs, outputs } = groups[index];
    const clips: Clip[] = [];
    for (const input of inputs) {
      const named = clips.filter(({ status }) => status !== 'stray' && status !== 'unreadable').length;
      clips.push(await mapInput(input, outputs[named], inputs.length === 1, runner));
    }
    untold.set(index, clips);
    for (; untold.has(told); untold.delete(told++)) untold.get(told)?.forEach(onClip);
  }

  const lanes = Math.min(threads, groups.length);
  const urgency = groups
    .map(({ inputs }) => sum(inputs.map(sizeOf)))
    .map((size) => (lanes > 1 && size > (LARGE * total) / lanes ? size : 0));
  const queue = [...groups.keys()].sort((a, b) => urgency[b] - urgency[a]).values();
  await Promise.all(
    Array.from({ length: lanes }, async () => {
      const runner = lanes > 1 ? new JobRunner(cast) : undefined;
      try {
        for (const index of queue) await mapGroup(index, runner);
      } finally {
        await runner?.close();
      }
    }),
  );
}
