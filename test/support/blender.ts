// Blender as the independent reader of FBX.
import { join } from 'node:path';
import type { TestContext } from 'vitest';
import { run } from './command.js';
import { needProgram, ROOT } from './needs.js';

export interface BlenderScene {
  /** In metres with y up: where each bone and object is, the box around all meshes, and the blend shapes' weights. */
  samples: { places: Record<string, number[]>; box: number[][] | null; shapes: Record<string, number> }[];
  bones: string[];
  /** Width and height. */
  images: number[][];
  rate: number;
  actions: string[];
}

/** Imports many FBX or GLB files in one process. `times` are seconds from the first key. */
export async function readWithBlender(
  context: TestContext,
  jobs: { file: string; times: number[] }[],
): Promise<BlenderScene[]> {
  const script = join(ROOT, 'test/support/blender_scenes.py');
  const { stdout, stderr } = await run(needProgram(context, 'blender'), [
    '-b',
    '--factory-startup',
    '-P',
    script,
    '--',
    JSON.stringify(jobs),
  ]);
  const result = /^RESULT (.*)/m.exec(stdout);
  if (!result) throw new Error(`Blender failed: ${stderr}`);
  return JSON.parse(result[1]);
}
