import { parse } from 'node:path';
import type { Recording } from '../body/recording.js';
import { writerFor } from '../formats/open-writer.js';
import { writeWholeFile } from '../formats/output-file.js';
import type { Cast } from './events.js';
import { Pipeline, type PipelineOptions } from './pipeline.js';

export interface MapOptions extends Omit<PipelineOptions, 'kind'> {
  readonly onWarning?: (message: string) => void;
  /** Called with the share of the frames that is done. */
  readonly onProgress?: (share: number) => void;
}

/** Writes a character's motion for a recording. The file's extension picks the format. */
export async function mapRecording(
  recording: Recording,
  cast: Cast,
  file: string,
  options: MapOptions = {},
): Promise<void> {
  const openWriter = await writerFor(file);
  const pipeline = new Pipeline(cast, { ...options, kind: recording.kind });
  await writeWholeFile(file, async (sink) => {
    const writer = await openWriter(sink, {
      file,
      name: parse(recording.name).name,
      character: cast.character,
      channels: cast.plan.channels,
      bones: cast.plan.humanoid?.bones,
      frameCount: recording.frameCount,
      duration: recording.duration,
      warn: options.onWarning ?? (() => {}),
    });
    for await (const frame of recording.frames())
      await writer.write(frame.time, pipeline.process(frame)[0].pose, frame);
    await writer.finish();
  });
}
