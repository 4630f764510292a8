import type { Recording, RecordingOptions } from '../body/recording.js';
import { openRecording as open } from '../formats/open-recording.js';
import { mapRecording as map, type MapOptions } from '../batch/map-recording.js';
import { publicBody, wholeBody, withBodies } from './bodies.js';
import { casts, type Cast } from './casts.js';
import { checkOptions, mapOptions, recordingOptions } from './options.js';

/**
 * Opens `demo`, a ROS 2 bag's folder, or a file, which is recognised by its content.
 *
 * @example
 * const recording = await openRecording('take.bag');
 * for await (const frame of recording.frames()) console.log(frame.time, frame.bodies.length);
 */
export async function openRecording(path: string, options: RecordingOptions = {}): Promise<Recording> {
  checkOptions('openRecording', recordingOptions, options);
  return withBodies(await open(path, options), publicBody);
}

/**
 * Writes a character's motion for a recording, a frame for each of its frames. The file's extension picks the format.
 * On failure no file is left or changed.
 *
 * @example
 * await mapRecording(await openRecording('walk.bvh'), await loadCast({ character: 'avatar.vrm' }), 'walk.glb');
 */
export async function mapRecording(
  recording: Recording,
  cast: Cast,
  file: string,
  options: MapOptions = {},
): Promise<void> {
  checkOptions('mapRecording', mapOptions, options);
  await map(withBodies(recording, wholeBody), casts.open(cast), file, options);
}
