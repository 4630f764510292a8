import { InputError } from '../../errors.js';
import type { ByteSource } from '../bytes.js';
import type { Recording, RecordingOptions } from '../../body/recording.js';

export function openRos2Bag(
  _source: ByteSource,
  _kind: 'mcap' | 'sqlite',
  _options: RecordingOptions,
): Promise<Recording> {
  throw new InputError({ cause: 'reading ROS 2 bags is not supported yet' });
}

export function openRos2BagFolder(_path: string, _options: RecordingOptions): Promise<Recording> {
  throw new InputError({ cause: 'reading ROS 2 bags is not supported yet' });
}
