import { stat } from 'node:fs/promises';
import { demoRecording } from '../body/demo.js';
import type { Recording, RecordingOptions } from '../body/recording.js';
import { fileSource, refuseEmpty } from './bytes.js';
import { NotARecording } from './not-a-recording.js';
import { sniff } from './sniff.js';

export const DEMO = 'demo';

/** Opens the demo, a ROS 2 bag's folder, or a file, which is recognised by its content. `name` is for messages. */
export async function openRecording(path: string, options: RecordingOptions = {}, name = path): Promise<Recording> {
  if (path === DEMO) return demoRecording();
  if ((await stat(path).catch(() => undefined))?.isDirectory()) {
    return (await import('./ros2bag/recording.js')).openRos2BagFolder(path, options);
  }
  const source = await fileSource(path, name);
  refuseEmpty(source);
  switch (await sniff(source)) {
    case 'rosbag':
      return (await import('./rosbag/recording.js')).openRosbag(source, options);
    case 'ros2bag':
      return (await import('./ros2bag/recording.js')).openRos2Bag(source, options);
    case 'gltf':
      return (await import('./gltf/recording.js')).openGltfRecording(source, path, options);
    case 'bvh':
      return (await import('./bvh/recording.js')).openBvhRecording(source, options);
    case 'json':
      return (await import('./json/recording.js')).openJsonRecording(source, options);
    case 'text':
      return (await import('./table/recording.js')).openTableRecording(source, options);
    default:
      throw new NotARecording({
        file: name,
        cause: 'it is not a recording in a format that Standin reads',
        remedy: 'Name a ROS bag, MCAP, BVH, glTF, VRMA, JSON or a table of joint positions.',
      });
  }
}
