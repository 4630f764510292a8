import { InputError } from '../../errors.js';
import type { Motion, MotionWriter } from '../motion-writer.js';
import type { ByteSink } from '../bytes.js';

export function openMcapWriter(_sink: ByteSink, _motion: Motion): Promise<MotionWriter> {
  throw new InputError({ cause: 'writing MCAP is not supported yet' });
}
