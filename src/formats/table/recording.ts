import { InputError } from '../../errors.js';
import type { ByteSource } from '../bytes.js';
import type { Recording, RecordingOptions } from '../../body/recording.js';

export function openTableRecording(_source: ByteSource, _options: RecordingOptions): Promise<Recording> {
  throw new InputError({ cause: 'reading tables is not supported yet' });
}
