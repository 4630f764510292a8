// The thread behind jobs.ts: it does one job and ends. Each job loads only the code that it needs.
import { parentPort, workerData } from 'node:worker_threads';
import type { SpottingModel } from '../../gesture/model.js';
import type { GestureSet } from '../../gesture/set.js';
import type { Mapping } from '../../mapping/schema.js';
import type { CastOptions } from '../../stage/cast.js';
import type { Cast } from '../../pipeline/cast.js';
import { outcomeOf } from './thread.js';

/** Buffers that are handed over instead of copied, since the copy would stop the thread that receives it. */
const handedOver: ArrayBuffer[] = [];

const jobs = {
  async loadCast(options: CastOptions): Promise<Cast> {
    const cast = await (await import('../../stage/cast.js')).loadCast(options);
    handedOver.push(...(await import('../../formats/display.js')).buffersOf(cast.character));
    return cast;
  },

  async replan(cast: Cast, mapping: Mapping): Promise<Cast['plan']> {
    return (await import('../../stage/cast.js')).remap(cast, mapping).plan;
  },

  async learnGestures(set: GestureSet): Promise<SpottingModel> {
    return (await import('../../gesture/model.js')).buildSpottingModel(set);
  },

  async serializeGestures(set: GestureSet): Promise<string> {
    return (await import('../../formats/gestures/set-file.js')).serializeGestureSet(set);
  },
};

export type Jobs = typeof jobs;

const { name, given } = workerData as { name: keyof Jobs; given: unknown[] };
const job = jobs[name] as (...given: unknown[]) => Promise<unknown>;
parentPort?.postMessage(await outcomeOf(() => job(...given)), handedOver);
