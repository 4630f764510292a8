// What both ends of a thread share. An InputError does not survive the crossing, so its fault goes instead.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { codeOf, InputError, type Fault } from '../errors.js';
import { unboxVectors } from './unbox.js';

export type Outcome<Value> = { readonly value: Value } | { readonly fault: Fault };

export async function outcomeOf<Value>(work: () => Promise<Value>): Promise<Outcome<Value>> {
  try {
    return { value: await work() };
  } catch (error) {
    if (error instanceof InputError) return { fault: error.fault };
    throw error;
  }
}

export function valueOf<Value>(outcome: Outcome<Value>): Value {
  if ('fault' in outcome) throw new InputError(outcome.fault);
  return outcome.value;
}

const threads = new Set<Worker>();

/** The process's own flags are left out, as some are refused in a thread. */
export function startThread(script: URL, workerData: unknown): Worker {
  const thread = new Worker(script, { workerData, execArgv: [] });
  threads.add(thread);
  return thread.once('exit', () => threads.delete(thread));
}

/** For a process that exits: its threads must begin no file while it removes their unfinished ones. */
export function haltThreads(): void {
  for (const thread of threads) void thread.terminate();
}

/** Throws what ended a thread, as an InputError if the input was too much for it. */
export function explainThreadFailure(error: unknown): never {
  if (codeOf(error) !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
  throw new InputError({ cause: 'there is not enough memory to load it', remedy: 'Use a smaller file.' });
}

/** The value of a thread's first message, which is an Outcome. */
export async function answerOf<Value>(thread: Worker): Promise<Value> {
  const [outcome] = (await once(thread, 'message').catch(explainThreadFailure)) as [Outcome<Value>];
  return unboxVectors(valueOf(outcome)) as Value;
}
