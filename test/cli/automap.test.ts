import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { scratchFolder } from '../support/command.js';
import { warmStandin as standin } from './warm-command.js';
import { chainUrdf, writeScratch } from '../support/performing.js';

test('automap explains its choice for the stand, and writes it as a short file', async () => {
  const file = join(scratchFolder(), 'stand.yaml');
  const { code, stdout, stderr } = await standin('automap', 'stand', '-o', file, '--motion', 'demo');
  expect([code, stderr]).toEqual([0, '']);
  expect(stdout).toMatch(/faces \+x with \+z up, and walks on 3 legs/);
  expect(stdout).toMatch(/front leg +front_hip_lift +right_arm +relative/);
  const text = readFileSync(file, 'utf8');
  expect(parse(text).solver.chains).toHaveLength(5);
  expect(text.split('\n').length).toBeLessThan(25);
});

test('without -o, automap explains and leaves an edited mapping alone', async () => {
  const folder = scratchFolder();
  const urdf = writeScratch('arm.urdf', chainUrdf(['shoulder']), folder);
  const mapping = writeScratch('arm.mapping.yaml', 'version: 1 # edited', folder);
  expect(await standin('automap', urdf)).toMatchObject({ code: 0, stdout: expect.stringMatching(/has a fixed base/) });
  expect(readFileSync(mapping, 'utf8')).toBe('version: 1 # edited');
});

test('automap refuses a character with no joints, and an output that is not YAML, and writes nothing', async () => {
  const folder = scratchFolder();
  const [urdf, output] = [join(folder, 'brick.urdf'), join(folder, 'out.yaml')];
  const xml = '<robot name="brick"><link name="brick"/></robot>';
  writeFileSync(urdf, xml);
  expect(await standin('automap', urdf, '-o', output)).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/brick.urdf: .*nothing that can move/),
  });
  expect(existsSync(output)).toBe(false);
  expect(await standin('automap', 'stand', '-o', urdf)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/\.yaml/),
  });
  expect(readFileSync(urdf, 'utf8')).toBe(xml);
});
