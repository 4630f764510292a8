import { on } from 'node:events';
import type { Worker } from 'node:worker_threads';
import { newDraftTag, withDrafts } from '../formats/output-file.js';
import type { Cast } from '../pipeline/cast.js';
import { explainThreadFailure, startThread, valueOf, type Outcome } from './job-threads.js';
import type { JobNews } from './job-worker.js';
import type { MapJob, Watcher } from './job.js';
import { outputsOf } from './map-recording.js';

export interface RunOptions extends Watcher {
  /** Ends the job at once, and leaves no file. `run` then rejects with an AbortError. */
  readonly signal?: AbortSignal;
}

/** Runs jobs for one cast, one after another, in a thread of its own. */
export class JobRunner {
  private thread: Worker | undefined;

  constructor(private readonly cast: Cast) {}

  async run(job: MapJob, options: RunOptions = {}): Promise<void> {
    const draftTag = newDraftTag();
    const outputs = outputsOf(job.output, job.mapOptions?.performers);
    return valueOf(await withDrafts(outputs, draftTag, () => this.ask({ ...job, draftTag }, options)));
  }

  /** Ends the thread. Another job starts another. */
  async close(): Promise<void> {
    const { thread } = this;
    this.thread = undefined;
    await thread?.terminate();
  }

  private async ask(job: MapJob, { signal, onWarning, onProgress }: RunOptions): Promise<Outcome<void>> {
    const thread = (this.thread ??= startThread(new URL('./job-worker.js', import.meta.url), this.cast));
    try {
      thread.postMessage(job);
      for await (const [news] of on(thread, 'message', { signal, close: ['exit'] }) as AsyncIterable<[JobNews]>) {
        if ('warning' in news) onWarning?.(news.warning);
        else if ('share' in news) onProgress?.(news.share);
        else return news;
      }
      throw new Error('A thread ended before its job');
    } catch (error) {
      await this.close();
      return explainThreadFailure(error);
    }
  }
}

/**
 * Runs one job in a thread of its own.
 *
 * @example
 * await runInThread({ input: 'walk.bvh', output: 'walk.glb' }, cast, { onProgress, signal });
 */
export function runInThread(job: MapJob, cast: Cast, options?: RunOptions): Promise<void> {
  const runner = new JobRunner(cast);
  return runner.run(job, options).finally(() => runner.close());
}
