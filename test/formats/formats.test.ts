import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { roleOf } from '../../src/formats/role.js';
import { hasExtension, recogniseFile } from '../../src/formats/table-of-formats.js';
import { writeScratch } from '../support/performing.js';

test.for([
  ['URDF', 'character', '<robot name="r"><mujoco><compiler/></mujoco></robot>'],
  ['URDF', 'character', '<?xml version="1.0"?>\n<!-- from <mujoco> -->\n<robot name="r"/>'],
  ['glTF', 'character', '{"asset":{},"meshes":[{"primitives":[]}]}'],
  ['glTF', 'recording', '{"asset":{},"animations":[]}'],
  ['JSON', 'recording', '[{"asset":"clip"}]'],
  ['BVH', 'recording', gzipSync('HIERARCHY\nROOT Hips\n{')],
  ['a table of joint positions', 'mapping', '# mine\nrules:\n'],
  [undefined, 'recording', '\x00\x00\x01\x00'],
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

test.for([
  [/MJCF/, '<?xml version="1.0"?>\n<!-- from <robot name="r"> -->\n<mujoco model="m"/>'],
  [/video.*drop it on the page/, '\x00\x00\x00\x18ftypmp42'],
] as const)('a format that is only told apart says so: %s', async ([message, content]) => {
  await expect(recogniseFile(writeScratch('unnamed', content))).rejects.toThrow(message);
});
