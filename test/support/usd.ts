// Pixar's OpenUSD as the independent reader of what we write.
import { join } from 'node:path';
import type { TestContext } from 'vitest';
import { run } from './command.js';
import { needTool, ROOT } from './needs.js';

export interface UsdJob {
  file: string;
  /** Seconds. */
  times?: number[];
  /** The types of prim to give in full. */
  describe?: string[];
  /** Whether to run OpenUSD's validators. */
  check?: boolean;
}

export interface UsdPrim {
  type: string;
  schemas: string[];
  displayName: string;
  customData: Record<string, any>;
  values: Record<string, any>;
  links: Record<string, string[]>;
}

export interface UsdStage {
  upAxis: string;
  metersPerUnit: number;
  rate: number;
  duration: number;
  layerData: Record<string, any>;
  faults: string[];
  prims: Record<string, UsdPrim>;
  /** In the world: each mesh's deformed points, and where each joint and Xform is. */
  samples: { points: Record<string, Float32Array>; places: Record<string, number[]> }[];
}

/** Reads many files in one process. Any warning from OpenUSD is a failure, unless it is `expected`. */
export async function readUsd(context: TestContext, jobs: UsdJob[], expected = /^$/): Promise<UsdStage[]> {
  const script = join(ROOT, 'test/support/read_usd.py');
  const { code, stdout, stderr } = await run(needTool(context, 'python'), ['-B', script, JSON.stringify(jobs)]);
  if (code !== 0 || stderr.split('\n').some((line) => line !== '' && !expected.test(line))) throw new Error(stderr);
  const unpack = (text: string) => new Float32Array(new Uint8Array(Buffer.from(text, 'base64')).buffer);
  const stages = JSON.parse(stdout);
  for (const { points } of stages.flatMap((stage: UsdStage) => stage.samples))
    for (const path of Object.keys(points)) points[path] = unpack(points[path]);
  return stages;
}

/** The greatest distance between corresponding points. */
export function largestGap(a: ArrayLike<number>, b: ArrayLike<number>) {
  if (a.length !== b.length) throw new Error(`${a.length / 3} points against ${b.length / 3}`);
  let largest = 0;
  for (let at = 0; at < a.length; at += 3)
    largest = Math.max(largest, Math.hypot(a[at] - b[at], a[at + 1] - b[at + 1], a[at + 2] - b[at + 2]));
  return largest;
}
