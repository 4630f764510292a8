import { extname } from 'node:path';
import { InputError } from '../errors.js';
import type { OpenMotionWriter } from './motion-writer.js';

const WRITERS: Readonly<Record<string, () => Promise<OpenMotionWriter>>> = {
  '.csv': async () => (await import('./joint-states/csv.js')).openCsvWriter,
  '.jsonl': async () => (await import('./joint-states/jsonl.js')).openJsonlWriter,
  '.mcap': async () => (await import('./ros2bag/writer.js')).openMcapWriter,
  '.bvh': async () => (await import('./bvh/writer.js')).openBvhWriter,
  '.glb': async () => (await import('./gltf/writer.js')).openGlbWriter,
  '.vrma': async () => (await import('./gltf/writer.js')).openVrmaWriter,
  '.usda': async () => (await import('./usd/writer.js')).openUsdWriter,
  '.usdz': async () => (await import('./usd/writer.js')).openUsdWriter,
};

export const OUTPUT_EXTENSIONS = Object.keys(WRITERS);

/** The writer that a file's extension picks. */
export function writerFor(file: string): Promise<OpenMotionWriter> {
  const extension = extname(file).toLowerCase();
  if (Object.hasOwn(WRITERS, extension)) return WRITERS[extension]();
  const remedy = `End its name with one of ${OUTPUT_EXTENSIONS.join(', ')}.`;
  throw new InputError({ file, cause: 'its extension names no output format', remedy });
}
