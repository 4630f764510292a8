import type { Recording, RecordingOptions } from '../../body/recording.js';
import { InputError } from '../../errors.js';
import { startsWith, type ByteSource } from '../bytes.js';
import { trackerReader } from '../ros/log-reader.js';
import { recordingOfLog } from '../ros/log-recording.js';
import { BAG_MAGIC, BagLog } from './bag-log.js';

/** Opens a ROS 1 bag: plain, bz2 or lz4, with or without its index. */
export async function openRosbag(source: ByteSource, options: RecordingOptions): Promise<Recording> {
  if (!startsWith(await source.read(0, BAG_MAGIC.length), BAG_MAGIC)) {
    throw new InputError({
      file: source.name,
      place: 'line 1',
      cause: 'it does not open as a ROS bag of version 2.0 does',
      remedy: 'Copy it again, or bring an older bag up to date with "rosbag fix".',
    });
  }
  return recordingOfLog(new BagLog(source), trackerReader(options));
}
