// Each limit of docs/limits.md on a file, through the real command. The limits on sockets are in test/server.
import { closeSync, ftruncateSync, openSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../src/limits.js';
import { onHinge } from './cli/hinge.js';
import { warmStandin } from './cli/warm-command.js';
import { chainUrdf, writeScratch } from './support/performing.js';
import { openniEntries, writeRos1Bag } from './support/ros-bags.js';
import { joint, robot } from './support/urdf.js';

const times = <Item>(count: number, make: (index: number) => Item) => Array.from({ length: count }, (_, i) => make(i));

/** A file one byte over `size` that takes no room on disk: its opening, and then a hole. */
function oversized(name: string, opening: string, size: number) {
  const path = writeScratch(name, opening);
  const file = openSync(path, 'r+');
  ftruncateSync(file, size + 1);
  closeSync(file);
  return path;
}

const PADDING = ' '.repeat(1 << 17);
const urdf = (text: string) => writeScratch('robot.urdf', text);
const xacro = (...lines: string[]) =>
  writeScratch(
    'robot.xacro',
    `<robot name="r" xmlns:xacro="http://www.ros.org/wiki/xacro">${lines.join('\n')}</robot>`,
  );
const chain = (joints: number, type = 'continuous') =>
  urdf(chainUrdf(...times(joints, (i): [string, string, string] => [`j${i}`, type, '<origin xyz="0 0 0.01"/>'])));
const star = (links: number, type = 'continuous') =>
  urdf(
    robot(
      ...times(links, (i) => `<link name="l${i}"/>`),
      ...times(links - 1, (i) => joint(`j${i}`, 'l0', `l${i + 1}`).replace(/type="\w+"/, `type="${type}"`)),
    ),
  );
const gltf = (json: object) => writeScratch('avatar.gltf', JSON.stringify({ asset: { version: '2.0' }, ...json }));
const bvh = (joints: string) => writeScratch('clip.bvh', `HIERARCHY\nROOT a {\nOFFSET 0 0 0\n${joints}}\nMOTION\n`);

/** Each of `count` macros calls the one before it twice. */
const doubling = (count: number, leaf: string) => [
  `<xacro:macro name="m0">${leaf}</xacro:macro>`,
  ...times(count, (i) => `<xacro:macro name="m${i + 1}"><xacro:m${i}/><xacro:m${i}/></xacro:macro>`),
  `<xacro:m${count}/>`,
];

function endlessAnimation() {
  const keys = Buffer.from(Float32Array.of(0, 1e7, 0, 0, 0, 0, 0, 1).buffer);
  return gltf({
    nodes: [{}],
    buffers: [{ byteLength: 32, uri: `data:application/octet-stream;base64,${keys.toString('base64')}` }],
    bufferViews: [{ buffer: 0, byteLength: 32 }],
    accessors: [
      { bufferView: 0, componentType: 5126, type: 'SCALAR', count: 2 },
      { bufferView: 0, byteOffset: 8, componentType: 5126, type: 'VEC3', count: 2 },
    ],
    animations: [
      { samplers: [{ input: 0, output: 1 }], channels: [{ sampler: 0, target: { node: 0, path: 'translation' } }] },
    ],
  });
}

function bagWithHugeChunk() {
  const bag = writeRos1Bag(openniEntries(3));
  const compression = bag.indexOf('compression=none');
  // The field keeps its length, so that no offset moves.
  bag.write('compression=zstd', compression);
  bag.writeUInt32LE(LIMITS.chunkBytes + 1, bag.indexOf('size=', compression) + 5);
  return writeScratch('take.bag', bag);
}

/** A zstd frame of blocks that each repeat one byte 128 KiB times. */
function zstdBomb(bytes: number) {
  const count = Math.ceil(bytes / (1 << 17)) + 1;
  const blocks = times(count, (i) => Buffer.of(i === count - 1 ? 3 : 2, 0, 0x10, 0));
  return writeScratch('take.mcap.zstd', Buffer.concat([Buffer.of(0x28, 0xb5, 0x2f, 0xfd, 0, 0x58), ...blocks]));
}

const crowd = JSON.stringify({
  time: 0,
  bodies: times(LIMITS.bodiesPerFrame + 1, (id) => ({ id: `${id}`, joints: { head: { position: [0, 0, 1] } } })),
});
const aliases = times(30, (i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`).join('\n');
const gestureSet = (examples: unknown[]) =>
  writeScratch('set.json', JSON.stringify({ format: 'standin-gestures', version: 1, examples }));

const ONE_RULE = 'version: 1\nrules: [{ joint: j0, angle: [left_shoulder, left_elbow, left_wrist] }]';

const asRecording = (file: string) => ['map', file, ...onHinge(), '-o', join(dirname(file), 'out.csv')];
const asCharacter = (file: string, output = 'out.csv') => [
  'map',
  'demo',
  '--character',
  file,
  '-o',
  join(dirname(file), output),
];
const asMapping = (file: string) => [
  'map',
  'demo',
  ...onHinge(),
  '--mapping',
  file,
  '-o',
  join(dirname(file), 'out.csv'),
];
const asSet = (file: string) => ['gestures', 'spot', file, 'demo'];
const asClipList = (file: string) => ['gestures', 'learn', file, '-o', join(dirname(file), 'out.json')];
const asUsd = (file: string) => ['repair', file, '-o', join(dirname(file), 'out.usda')];
const forUsd = (file: string) => [
  ...asCharacter(file, 'out.usda'),
  '--mapping',
  writeScratch('mapping.yaml', ONE_RULE),
];

type Case = [what: string, use: (file: string) => string[], write: () => string, message: RegExp];

// prettier-ignore
const REFUSED: Case[] = [
  ['a huge GLB', asCharacter, () => oversized('avatar.glb', 'glTF', LIMITS.wholeFileBytes), /limit of 512 MiB/],
  ['a huge URDF', asCharacter, () => oversized('robot.urdf', `<robot>${PADDING}`, LIMITS.xmlBytes), /limit of 16 MiB/],
  ['a huge mapping', asMapping, () => oversized('mapping.yaml', 'version: 1', LIMITS.settingsBytes), /limit of 1 MiB/],
  ['a huge gesture set', asSet, () => oversized('set.json', '{', LIMITS.gestureSetBytes), /limit of 128 MiB/],
  ['a huge clip list', asClipList, () => oversized('clips.csv', 'file,label', LIMITS.clipListBytes), /limit of 16 MiB/],
  ['a huge USD file', asUsd, () => oversized('in.usda', `#usda 1.0\n${PADDING}`, LIMITS.usdTextBytes), /limit of 500 MiB/],
  ['an endless line of a table', asRecording, () => oversized('take.csv', '1,'.repeat(1 << 17), 2 * LIMITS.lineLength), /line is longer than the limit/],
  ['an endless line of BVH', asRecording, () => oversized('clip.bvh', `HIERARCHY\n${PADDING}`, 2 * LIMITS.lineLength), /line is longer than the limit/],
  ['an endless frame of JSON', asRecording, () => oversized('take.json', `[{"a": "${PADDING}`, 2 * LIMITS.lineLength), /frame is over the limit/],

  ['a gzip bomb', asRecording, () => writeScratch('take.csv.gz', gzipSync(Buffer.alloc(LIMITS.xmlBytes + (2 << 20), '\n'))), /500 times its size/],
  ['a zstd bomb', asRecording, () => zstdBomb(LIMITS.wholeFileBytes), /unpacks to more than 512 MiB/],
  ['a huge chunk of a bag', asRecording, bagWithHugeChunk, /limit of 256 MiB/],
  ['a glTF bomb', asCharacter, () => gltf({ nodes: [{}], accessors: [{ componentType: 5126, type: 'VEC4', count: 2 ** 27 }] }), /limit of 1024 MiB/],
  ['an endless glTF animation', asRecording, endlessAnimation, /limit of 10000000 frames/],
  ['a YAML bomb', asMapping, () => writeScratch('mapping.yaml', `a0: &a0 x\n${aliases}`), /alias/],
  ['an XML bomb', asCharacter, () => urdf(`<!DOCTYPE robot [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><robot name="&b;"/>`), /entity/],

  ['deep XML', asCharacter, () => urdf(robot('<a>'.repeat(2e5) + '</a>'.repeat(2e5))), /limit of 256/],
  ['YAML a little too deep', asMapping, () => writeScratch('mapping.yaml', `${'- '.repeat(257)}1`), /limit of 256/],
  ['deep YAML', asMapping, () => writeScratch('mapping.yaml', '['.repeat(1e5) + ']'.repeat(1e5)), /limit of 256/],
  ['deep JSON', asRecording, () => writeScratch('take.json', '['.repeat(1e6)), /limit of 256/],
  ['deep BVH', asRecording, () => bvh('JOINT b {\n'.repeat(1e5)), /limit of 256/],
  ['deep glTF', asCharacter, () => gltf({ nodes: times(9000, (i) => (i < 8999 ? { children: [i + 1] } : {})) }), /256 nodes deep/],
  ['deep USD', asUsd, () => writeScratch('in.usda', `#usda 1.0\n${'def "A" {'.repeat(1e5)}`), /limit of 256/],

  ['too many XML elements', asCharacter, () => urdf(robot('<a/>'.repeat(4e6))), /limit of 250000 elements/],
  ['a key twice among very many', asMapping, () => writeScratch('mapping.yaml', `${times(1e5, (i) => `k${i}:`).join('\n')}\nk0:`), /line 100001: .*"k0" comes twice/],
  ['too many links', asCharacter, () => star(LIMITS.rigNodes + 1), /limit of 10000/],
  ['too many glTF nodes', asCharacter, () => gltf({ nodes: times(LIMITS.rigNodes + 1, () => ({})) }), /limit is 10000/],
  ['too many BVH joints', asRecording, () => bvh('JOINT b {\nOFFSET 0 1 0\n}\n'.repeat(LIMITS.rigNodes)), /limit of 10000/],
  ['too many joints for the solver', asCharacter, () => chain(LIMITS.solverAxes + 1), /400/],
  ['too many joints to work a mapping out', asCharacter, () => star(LIMITS.rigNodes), /2000/],
  ['too long a chain for USD', forUsd, () => chain(LIMITS.usdChainJoints + 1), /1000 joints/],
  ['too many columns', asRecording, () => writeScratch('take.csv', `${'1.5,'.repeat(LIMITS.tableColumns)}1\n`.repeat(3)), /limit of 4096 columns/],
  ['too many people', asRecording, () => writeScratch('take.jsonl', crowd), /32/],
  ['too many gesture examples', asSet, () => gestureSet(times(LIMITS.gestureExamples + 1, () => ({}))), /5000/],
  ['too many clips', asClipList, () => writeScratch('clips.csv', `file,label\n${'a.csv,wave\n'.repeat(5001)}`), /at most 5000/],

  ['a xacro macro that calls itself', asCharacter, () => xacro('<xacro:macro name="m"><xacro:m/></xacro:macro><xacro:m/>'), /limit of 256/],
  ['a xacro that includes itself', asCharacter, () => xacro('<xacro:include filename="robot.xacro"/>'), /limit of 256/],
  ['xacro macros that double', asCharacter, () => xacro(...doubling(40, '<a/>')), /limit of 100000/],
  ['xacro text that doubles', asCharacter, () => xacro(...doubling(40, `<a b="${'x'.repeat(60_000)}"/>`)), /limit of 16 MiB/],
  ['a xacro value that doubles', asCharacter, () => xacro('<xacro:macro name="m" params="v"><xacro:m v="${v + v}"/></xacro:macro><xacro:m v="x"/>'), /limit of 65536/],
  ['too much in xacro includes', asCharacter, () => {
    const file = xacro(...doubling(20, '<xacro:include filename="part.xacro"/>'));
    writeScratch('part.xacro', `<robot><!--${PADDING}--></robot>`, dirname(file));
    return file;
  }, /includes come to more than the limit of 16 MiB/],
  ['too many xacro includes', asCharacter, () => {
    const file = xacro(...doubling(20, '<xacro:include filename="part.xacro"/>'));
    writeScratch('part.xacro', '<robot/>', dirname(file));
    return file;
  }, /limit of 1000\b/],
];

describe('under a cap on memory and processor time', () => {
  test.for(REFUSED)('one line, and no output, answers %s', async ([, use, write, message]) => {
    const file = write();
    const before = readdirSync(dirname(file));
    const { code, stdout, stderr } = await warmStandin(...use(file));
    const errors = stderr.split('\n').filter((line) => line && !line.startsWith('warning: '));
    expect(errors).toEqual([expect.stringMatching(message)]);
    expect(errors[0]).not.toContain('a fault in Standin');
    expect([code, stdout, readdirSync(dirname(file))]).toEqual([1, '', before]);
    expect(errors[0]).toMatch(new RegExp(`${basename(file)}|chain:`));
  });

  test.for([
    ['the most links', () => star(LIMITS.rigNodes, 'fixed')],
    ['the longest chain', () => chain(LIMITS.rigNodes - 1, 'fixed')],
    ['the most elements', () => urdf(robot('<link name="a"/>', '<a/>'.repeat(LIMITS.xmlElements - 2)))],
  ] as const)('a URDF with %s still opens', async ([, write]) => {
    const { code, stderr } = await warmStandin('inspect', write());
    expect(code, stderr).toBe(0);
  });
});
