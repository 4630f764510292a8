// The thread behind background-cast.ts: it does one job and ends.
import { parentPort, workerData } from 'node:worker_threads';
import { InputError, type Fault } from '../errors.js';
import { loadCast, remap, type CastOptions } from './cast.js';
import type { Mapping } from '../mapping/schema.js';
import type { Cast } from './events.js';

export type CastJob = { load: CastOptions } | { cast: Cast; mapping: Mapping };
export type CastResult = { cast: Cast } | { fault: Fault };

const job = workerData as CastJob;
let result: CastResult;
try {
  result = { cast: 'load' in job ? await loadCast(job.load) : remap(job.cast, job.mapping) };
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  result = { fault: error.fault };
}
parentPort?.postMessage(result);
