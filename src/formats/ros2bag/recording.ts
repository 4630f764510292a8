import type { Recording, RecordingOptions } from '../../body/recording.js';
import type { ByteSource } from '../bytes.js';
import { trackerReader } from '../ros/log-reader.js';
import { recordingOfLog } from '../ros/log-recording.js';
import { openFolderLog } from './bag-folder.js';
import { openLog } from './open-log.js';
import { takeReader } from './take-reader.js';

/** Opens a take, or one file of a ROS 2 bag. A file that zstd packed whole may hold either kind, so its content decides. */
export async function openRos2Bag(source: ByteSource, options: RecordingOptions): Promise<Recording> {
  return recordingOfLog(await openLog(source), takeReader(options, trackerReader(options)));
}

export async function openRos2BagFolder(path: string, options: RecordingOptions): Promise<Recording> {
  return recordingOfLog(await openFolderLog(path), takeReader(options, trackerReader(options)));
}
