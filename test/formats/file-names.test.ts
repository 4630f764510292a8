// What Windows and macOS do to names, as far as it can be had on any system.
import { join, posix, relative, win32 } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { listInputs, nameOutputs } from '../../src/batch/data-set/files.js';
import { FileSet } from '../../src/formats/file-identity.js';
import { isOnForeignShare, portablePath } from '../../src/formats/file-names.js';
import { openCharacter } from '../../src/formats/open-character.js';
import { expandWildcards } from '../../src/formats/wildcards.js';
import { ShowFolder } from '../../src/live/show/folder.js';
import { Library } from '../../src/live/show/library.js';
import { diskName, mappingKeyOf, userName } from '../../src/live/show/names.js';
import { folderOf, meshLink, robot } from '../support/urdf.js';

const [JOINED, APART] = ['é'.normalize('NFC'), 'é'.normalize('NFD')];
const emptyFiles = (...names: string[]) => folderOf(Object.fromEntries(names.map((name) => [name, ''])));

test('wildcards that no shell has expanded name their files', () => {
  const top = emptyFiles('a/b.bvh', 'a/A.BVH', 'a/._b.bvh', 'a/b.csv', 'c/[1] x.bvh', 'c/1 x.bvh');
  const expand = (pattern: string) => expandWildcards(join(top, pattern)).map((path) => relative(top, path));
  expect(['a/*.bvh', '?/b.*', '*/[1]*', 'a/*.fbx'].map(expand)).toEqual([
    ['a/A.BVH', 'a/b.bvh'],
    ['a/b.bvh', 'a/b.csv'],
    ['c/[1] x.bvh'],
    ['a/*.fbx'],
  ]);
  expect(expandWildcards('demo')).toEqual(['demo']);
});

test("outputs differ in more than their accents' form, and a file manager's own files are no inputs", () => {
  const top = emptyFiles(`${JOINED}.bvh`, `${APART}.csv`, 'Thumbs.db', 'desktop.ini');
  const groups = nameOutputs(listInputs([top], new FileSet([])), '', 'glb');
  expect(groups.flatMap(({ outputs }) => outputs.map((name) => name.normalize()))).toEqual(['é.glb', 'é_2.glb']);
});

test("a show's file never has the name of a Windows device, and gives the user's name back", () => {
  const names = ['con', 'AUX.bvh', 'nul.tar.gz', 'com1 .csv', 'console.bvh', 'a:b.'];
  expect(names.map(diskName)).toEqual(['%63on', '%41UX.bvh', '%6Eul.tar.gz', '%63om1 .csv', 'console.bvh', 'a%3Ab%2E']);
  expect(names.map(diskName).map(userName)).toEqual(names);
});

test('a show whose names a Mac has taken apart keeps its marks and mappings', async () => {
  const folder = await ShowFolder.open(
    folderOf({
      'show.yaml': `version: 1\nfiles: { recordings/${JOINED}.bvh: { start: 2 } }`,
      [`recordings/${APART}.bvh`]: '',
      'recordings/desktop.ini': '',
      [`mappings/${APART}.vrm.yaml`]: '',
    }),
  );
  const { items } = new Library(folder);
  await folder.close();
  expect(items).toMatchObject([{ name: `${JOINED}.bvh`, details: { start: 2 } }]);
  expect([folder.problems.size, folder.has(mappingKeyOf(`${JOINED}.vrm`))]).toEqual([0, true]);
});

test('meshes and materials are found under backslashes, escaped URLs and accents of either form', async () => {
  const parts = {
    [`m/${APART} #1.obj`]: 'mtllib looks\\a.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3',
    'm/looks/a.mtl': 'newmtl red\nKd 1 0 0',
  };
  const url = pathToFileURL(`/m/${JOINED} #1.obj`).href.replace('file://', 'file://localhostTOP');
  for (const name of [`m\\${JOINED} #1.obj`, url]) {
    const { looks, warnings } = await openCharacter(
      join(folderOf({ ...parts, 'r.urdf': robot(meshLink(name)) }), 'r.urdf'),
    );
    expect([Object.keys(looks.files), warnings]).toEqual([Object.keys(parts), []]);
  }
});

test("on Windows a mesh on another drive gets a name that a show can hold, and a stranger's share is not looked at", () => {
  const files = ['C:\\bot\\m\\a.stl', 'D:\\ros\\a.stl', '\\\\nas\\ros\\a.stl'];
  expect(files.map((file) => portablePath('c:\\', file, win32))).toEqual([
    'bot/m/a.stl',
    'D/ros/a.stl',
    'nas/ros/a.stl',
  ]);
  const named = ['m/a.stl', 'D:/a.stl', '//NAS/ros/a.stl', '//other/ros/a.stl'].map((name) =>
    win32.resolve('C:\\bot', name),
  );
  expect(named.map((path) => isOnForeignShare(path, ['C:\\bot', '\\\\nas\\ros\\bot'], win32))).toEqual([
    false,
    false,
    false,
    true,
  ]);
  expect(isOnForeignShare('//usr/a.stl', [], posix)).toBe(false);
});
