// The thread behind job-runner.ts. It holds one cast, and runs each job that it is sent.
import { parentPort, workerData } from 'node:worker_threads';
import type { Cast } from '../pipeline/cast.js';
import { outcomeOf, type Outcome } from './job-threads.js';
import { runJob, type MapJob } from './job.js';

export type JobNews = { readonly warning: string } | { readonly share: number } | Outcome<void>;

/** Progress crosses in steps of this share, as a message for each frame would cost more than some frames do. */
const PROGRESS_STEP = 0.005;

const tell = (news: JobNews): void => parentPort?.postMessage(news);

parentPort?.on('message', (job: MapJob) => {
  let told = 0;
  const onProgress = (share: number): void => {
    if (share === 1 || share >= told + PROGRESS_STEP) tell({ share: (told = share) });
  };
  const onWarning = (warning: string): void => tell({ warning });
  void outcomeOf(() => runJob(job, workerData as Cast, { onWarning, onProgress })).then(tell);
});
