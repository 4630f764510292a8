import { InputError } from '../../errors.js';
import type { ByteSource } from '../bytes.js';
import type { Recording, RecordingOptions } from '../../body/recording.js';

export function openBvhRecording(_source: ByteSource, _options: RecordingOptions): Promise<Recording> {
  throw new InputError({ cause: 'reading BVH is not supported yet' });
}
