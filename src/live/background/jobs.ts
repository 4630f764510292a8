import type { Worker } from 'node:worker_threads';
import { answerOf, startThread } from '../../batch/job-threads.js';
import type { Jobs } from './worker.js';

/** The result of a job, with the thread that does it. */
export type Running<Name extends keyof Jobs> = Promise<Awaited<ReturnType<Jobs[Name]>>> & { readonly thread: Worker };

/**
 * Does slow work in a thread of its own, so that the stream goes on meanwhile.
 *
 * @example
 * const cast = await inBackground('loadCast', { character: 'robot.urdf' });
 */
export function inBackground<Name extends keyof Jobs>(name: Name, ...given: Parameters<Jobs[Name]>): Running<Name> {
  const thread = startThread(new URL('./worker.js', import.meta.url), { name, given });
  return Object.assign(answerOf<Awaited<ReturnType<Jobs[Name]>>>(thread), { thread });
}
