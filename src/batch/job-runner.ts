import { on } from 'node:events';
import { join } from 'node:path';
import type { Worker } from 'node:worker_threads';
import { discardDrafts, draftingIn } from '../formats/drafts.js';
import { placesOf, textureFolderOf } from '../formats/usd/textures.js';
import type { Cast } from '../pipeline/cast.js';
import { explainThreadFailure, startThread, valueOf, type Outcome } from './job-threads.js';
import type { JobNews, Work } from './job-worker.js';
import type { JobSource, MapJob, Watcher } from './job.js';
import { outputsOf } from './map-recording.js';
import type { Report } from './report/figures.js';

export interface RunOptions extends Pick<Watcher, 'onWarning' | 'onProgress'> {
  /** Ends the job at once, and leaves no file. The job then rejects with an AbortError. */
  readonly signal?: AbortSignal;
}

type ResultOf<Name extends keyof Work> = Awaited<ReturnType<Work[Name]>>;

/** Does jobs for one cast, one after another, in a thread of its own. */
export class JobRunner {
  private thread: Worker | undefined;

  constructor(private readonly cast: Cast) {}

  async run<Name extends keyof Work>(
    name: Name,
    job: Parameters<Work[Name]>[0],
    options: RunOptions = {},
  ): Promise<ResultOf<Name>> {
    const { output, mapOptions }: JobSource & Partial<MapJob> = job;
    const outputs = output === undefined ? [] : outputsOf(output, mapOptions?.performers);
    const folders = outputs.flatMap((file) =>
      placesOf(file).flatMap((place) => [place, join(place, textureFolderOf(file))]),
    );
    return valueOf(await draftingIn(folders, () => this.ask<ResultOf<Name>>({ name, job }, options)));
  }

  /** Ends the thread. Another job starts another. */
  async close(): Promise<void> {
    const { thread } = this;
    this.thread = undefined;
    await thread?.terminate();
  }

  private async ask<Value>(message: object, { signal, onWarning, onProgress }: RunOptions): Promise<Outcome<Value>> {
    const thread = (this.thread ??= startThread(new URL('./job-worker.js', import.meta.url), this.cast));
    const { threadId } = thread;
    try {
      thread.postMessage(message);
      const answers = on(thread, 'message', { signal, close: ['exit'] }) as AsyncIterable<[JobNews<Value>]>;
      for await (const [news] of answers) {
        if ('warning' in news) onWarning?.(news.warning);
        else if ('share' in news) onProgress?.(news.share);
        else return news;
      }
      throw new Error('A thread ended before its job');
    } catch (error) {
      await this.close();
      discardDrafts(threadId);
      return explainThreadFailure(error);
    }
  }
}

/**
 * Maps one file in a thread of its own.
 *
 * @example
 * await runInThread({ input: 'walk.bvh', output: 'walk.glb' }, cast, { onProgress, signal });
 */
export function runInThread(job: MapJob, cast: Cast, options?: RunOptions): Promise<void> {
  const runner = new JobRunner(cast);
  return runner.run('runJob', job, options).finally(() => runner.close());
}

/** Measures a recording on a character in a thread of its own. */
export function reportInThread(job: JobSource, cast: Cast, options?: RunOptions): Promise<Report> {
  const runner = new JobRunner(cast);
  return runner.run('reportJob', job, options).finally(() => runner.close());
}
