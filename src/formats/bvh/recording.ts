import type { Recording, RecordingOptions } from '../../body/recording.js';
import { InputError } from '../../errors.js';
import { recordingFromClip } from '../../recognise/humanoid/clip-recording.js';
import type { ByteSource } from '../bytes.js';
import { openBvhClip } from './clip.js';

export async function openBvhRecording(source: ByteSource, options: RecordingOptions): Promise<Recording> {
  const clip = await openBvhClip(source, options.fps);
  if (clip.samples.length === 0) {
    // Reading the rows names the first that is at fault, if one is.
    for await (const _ of clip.keys());
    throw new InputError({
      file: source.name,
      cause:
        clip.frameCount === 0 ? 'it has a skeleton but no whole frame of motion' : 'tracking is lost in every frame',
      remedy: 'Export it again with its animation, or use it as a --character.',
    });
  }
  return recordingFromClip(clip, {
    name: source.name,
    format: 'BVH',
    samples: clip.samples,
    warnings: clip.warnings,
    assumed: {
      rate: `${Number((1 / clip.frameTime).toPrecision(4))} frames a second`,
      ...(clip.positionsAdd && { 'position channels': 'added to the offsets' }),
    },
  });
}
