import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectWithStandin, readColumns, run } from '../support/command.js';
import { ROOT } from '../support/needs.js';

test('a program written against version 1 compiles against the built package, and gives its results', async () => {
  const [cwd, v1] = [projectWithStandin(), join(import.meta.dirname, 'v1')];
  copyFileSync(join(v1, 'program.ts'), join(cwd, 'program.ts'));
  const flags = ['--strict', '--module', 'nodenext', '--target', 'es2023', '--types', 'node'];
  const compiled = await run(
    process.execPath,
    [join(ROOT, 'node_modules/typescript/bin/tsc'), ...flags, 'program.ts'],
    { cwd },
  );
  expect(compiled).toEqual({ code: 0, stdout: '', stderr: '' });

  const { stdout, stderr } = await run(process.execPath, ['program.js', v1, 'joints.csv'], { cwd });
  expect(stderr).toBe('');
  expect(JSON.parse(stdout)).toEqual({
    replay: {
      described: ['string', 'string', 6, true, 'object', [], []],
      performers: [
        [0, 'first', 'tracked', true],
        [1, 'second', 'tracked', true],
      ],
      smile: 0.5,
      onPath: expect.closeTo(2, 6),
      progress: 1,
    },
    own: { knee: expect.closeTo(Math.PI / 12 - Math.PI / 2, 2), limited: true },
    skinning: { stoops: true, normal: expect.closeTo(1, 5) },
    fault: { file: 'missing.bag', cause: expect.any(String), remedy: expect.any(String) },
  });
  expect(readColumns(join(cwd, 'joints.csv'))['root.y'].at(-1)).toBeCloseTo(2, 5);
});
