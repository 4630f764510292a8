import { InputError } from '../../errors.js';
import type { Motion, MotionWriter } from '../motion-writer.js';
import type { ByteSink } from '../bytes.js';

export function openBvhWriter(_sink: ByteSink, _motion: Motion): Promise<MotionWriter> {
  throw new InputError({ cause: 'writing BVH is not supported yet' });
}
