import { InputError } from '../../errors.js';
import type { Motion, MotionWriter } from '../motion-writer.js';
import type { ByteSink } from '../bytes.js';

export { openGlbWriter } from './glb-writer.js';

export function openVrmaWriter(_sink: ByteSink, _motion: Motion): Promise<MotionWriter> {
  throw new InputError({ cause: 'writing glTF is not supported yet' });
}
