import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { codeOf, InputError } from '../../errors.js';
import type { Jobs, Outcome } from './worker.js';

/** The result of a job, with the thread that does it. */
export type Running<Name extends keyof Jobs> = Promise<Awaited<ReturnType<Jobs[Name]>>> & { readonly thread: Worker };

export function valueOf<Value>(outcome: Outcome<Value>): Value {
  if ('fault' in outcome) throw new InputError(outcome.fault);
  return outcome.value;
}

/**
 * Does slow work in a thread of its own, so that the stream goes on meanwhile.
 *
 * @example
 * const cast = await inBackground('loadCast', { character: 'robot.urdf' });
 */
export function inBackground<Name extends keyof Jobs>(name: Name, ...given: Parameters<Jobs[Name]>): Running<Name> {
  // The process's own flags are left out, as some are refused in a thread.
  const thread = new Worker(new URL('./worker.js', import.meta.url), { workerData: { name, given }, execArgv: [] });
  const result = once(thread, 'message').then(
    ([outcome]) => valueOf(outcome as Outcome<Awaited<Running<Name>>>),
    (error: unknown) => {
      if (codeOf(error) !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
      throw new InputError({ cause: 'there is not enough memory to load it', remedy: 'Use a smaller file.' });
    },
  );
  return Object.assign(result, { thread }) as Running<Name>;
}
