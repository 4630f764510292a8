import type { Jobs } from './job-worker.js';
import { answerOf, startThread } from './thread.js';

/**
 * Does slow work in a thread of its own, so that the stream goes on meanwhile.
 *
 * @example
 * const cast = await inBackground('loadCast', { character: 'robot.urdf' });
 */
export function inBackground<Name extends keyof Jobs>(
  name: Name,
  ...given: Parameters<Jobs[Name]>
): Promise<Awaited<ReturnType<Jobs[Name]>>> {
  return answerOf(startThread('./job-worker.js', { name, given }));
}
