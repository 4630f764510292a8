import { expect, type TestContext } from 'vitest';
import { run } from './command.js';
import { needTool } from './needs.js';

/** Runs Python with NumPy as `np`, in a folder, and parses what it prints as JSON. */
export async function withNumpy(context: TestContext, folder: string, code: string) {
  const script = `import json, numpy as np\n${code}`;
  const { stdout, stderr } = await run(needTool(context, 'python'), ['-c', script], { cwd: folder });
  expect(stderr).toBe('');
  return stdout ? JSON.parse(stdout) : undefined;
}
