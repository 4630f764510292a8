import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { roleOf } from '../../src/formats/role.js';
import { hasExtension, recogniseFile } from '../../src/formats/table-of-formats.js';
import { writeScratch } from '../support/performing.js';

test.for([
  ['URDF', 'character', '<robot name="r"><mujoco><compiler/></mujoco></robot>'],
  ['URDF', 'character', '<?xml version="1.0"?>\n<!-- from <mujoco> -->\n<robot name="r"/>'],
  ['URDF', 'character', `<robot name="r">${'<link/>'.repeat(30)}</robot>\n\0`],
  ['MJCF', 'character', '<?xml version="1.0"?>\n<!-- from <robot name="r"> -->\n<mujoco model="m"/>'],
  ['glTF', 'character', '{"asset":{},"meshes":[{"primitives":[]}]}'],
  ['glTF', 'recording', '{"asset":{},"animations":[]}'],
  ['JSON', 'recording', '[{"asset":"clip"}]'],
  ['BVH', 'recording', gzipSync('HIERARCHY\nROOT Hips\n{')],
  ['a table of joint positions', 'mapping', '# mine\nrules:\n'],
  [undefined, 'recording', '\x00\x00\x01\x00'.repeat(9)],
] as const)('%s is told by its content, and meant as a %s', async ([name, role, content]) => {
  const path = writeScratch('unnamed', content);
  expect((await recogniseFile(path)).format?.name).toBe(name);
  expect(await roleOf(path, 'unnamed')).toBe(role);
});

test('extensions count in any case, and under compression', () => {
  const names = ['a.BVH.gz', 'a_0.db3.zstd', 'a.csv', 'a.png'];
  expect(names.filter((name) => hasExtension(name, 'motionExtensions'))).toEqual(names.slice(0, 2));
  expect(names.filter((name) => hasExtension(name, 'sharedExtensions'))).toEqual(['a.csv']);
});

test('a video is told where to go', async () => {
  const path = writeScratch('unnamed', '\x00\x00\x00\x18ftypmp42');
  await expect(recogniseFile(path)).rejects.toThrow(/video.*drop it on the page/);
});
