import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { InputError } from '../errors.js';
import type { CastJob, CastResult } from './cast-worker.js';
import type { Cast } from './events.js';

/** Loads a character or works out a mapping in a thread of its own, so that the stream goes on meanwhile. */
export async function castInBackground(job: CastJob): Promise<Cast> {
  const worker = new Worker(new URL('./cast-worker.js', import.meta.url), { workerData: job, execArgv: [] });
  const [result] = (await once(worker, 'message')) as [CastResult];
  if ('fault' in result) throw new InputError(result.fault);
  return 'cast' in job ? { ...result.cast, character: job.cast.character } : result.cast;
}
