import { stat } from 'node:fs/promises';
import { demoRecording } from '../body/demo.js';
import type { Recording, RecordingOptions } from '../body/recording.js';
import { NotARecording } from './not-a-recording.js';
import { formatsThatOpen, recogniseFile } from './table-of-formats.js';

export const DEMO = 'demo';

/** Opens the demo, a ROS 2 bag's folder, or a file, which is recognised by its content. `name` is for messages. */
export async function openRecording(path: string, options: RecordingOptions = {}, name = path): Promise<Recording> {
  if (path === DEMO) return demoRecording();
  if ((await stat(path).catch(() => undefined))?.isDirectory()) {
    return (await import('./ros2bag/recording.js')).openRos2BagFolder(path, options);
  }
  const { source, format } = await recogniseFile(path, name);
  if (format?.recording) return format.recording(source, options, path);
  throw new NotARecording({
    file: name,
    cause: 'it is not a recording in a format that Standin reads',
    remedy: `Name a ${formatsThatOpen('recording')}.`,
  });
}
