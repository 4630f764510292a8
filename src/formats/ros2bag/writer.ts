import type { OpenMotionWriter } from '../motion-writer.js';
import { TakeEncoder } from './take-encoder.js';

const CHUNK_BYTES = 1 << 20;

/** Writes a take, with the recording's times as its stamps. */
export const openMcapWriter: OpenMotionWriter = async (sink, { character, kind }) => {
  const take = await TakeEncoder.create();
  return {
    async write(time, pose, frame, sensor) {
      take.addFrame(time, character, [pose], { frame, kind, sensor });
      if (take.file.waitingBytes >= CHUNK_BYTES) await sink.write(take.file.flush());
    },
    finish: () => sink.write(take.file.finish()),
  };
};
