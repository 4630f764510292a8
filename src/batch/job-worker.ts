// The thread behind job-runner.ts. It holds one cast, and does each job that it is sent.
import { parentPort, workerData } from 'node:worker_threads';
import type { Cast } from '../pipeline/cast.js';
import { mapClip } from './data-set/clip.js';
import { outcomeOf, type Outcome } from './job-threads.js';
import { runJob, type Watcher } from './job.js';
import { reportJob } from './report/report.js';
import { unboxVectors } from './unbox.js';

const cast = unboxVectors(workerData) as Cast;
const work = { runJob, mapClip, reportJob };

export type Work = typeof work;
export type JobNews<Value> = { readonly warning: string } | { readonly share: number } | Outcome<Value>;

/** Progress crosses in steps of this share, as a message for each frame would cost more than some frames do. */
const PROGRESS_STEP = 0.005;

const tell = (news: JobNews<unknown>): void => parentPort?.postMessage(news);

parentPort?.on('message', ({ name, job }: { name: keyof Work; job: never }) => {
  let told = 0;
  const watcher: Watcher = {
    onWarning: (warning) => tell({ warning }),
    onProgress(share) {
      if (share === 1 || share >= told + PROGRESS_STEP) tell({ share: (told = share) });
    },
  };
  void outcomeOf<unknown>(() => work[name](job, cast, watcher)).then(tell);
});
