import { InputError } from '../../errors.js';
import type { ByteSource } from '../bytes.js';
import type { Recording, RecordingOptions } from '../../body/recording.js';

export function openGltfRecording(_source: ByteSource, _path: string, _options: RecordingOptions): Promise<Recording> {
  throw new InputError({ cause: 'reading glTF motion is not supported yet' });
}
