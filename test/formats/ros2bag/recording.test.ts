import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ros2galactic, ros2humble } from '@foxglove/rosmsg-msgs-common';
import { MessageWriter } from '@foxglove/rosmsg2-serialization';
import { McapWriter, TempBuffer, type McapWriterOptions } from '@mcap/core';
import fc from 'fast-check';
import { expect, test, type TestContext } from 'vitest';
import { InputError } from '../../../src/errors.js';
import { memorySource } from '../../../src/formats/bytes.js';
import { openRecording } from '../../../src/formats/open-recording.js';
import { definitionsOf } from '../../../src/formats/ros/decoders.js';
import { MARKERS_TYPE } from '../../../src/recognise/ros/messages.js';
import { openRos2Bag } from '../../../src/formats/ros2bag/recording.js';
import { run, scratchFolder } from '../../support/command.js';
import { needShared, needTool } from '../../support/needs.js';
import { onTf, openniEntries, writeRos1Bag, type Entry } from '../../support/ros-bags.js';
import { allFrames, azure, digits, performer, ros4hri, worstDistance } from '../../support/ros-trackers.js';

const REAL_BAG = 'data/motion/rosbag/openni_gaurav_user2.bag';
const open = (bytes: Uint8Array) => openRos2Bag(memorySource('bag', bytes), {});
const framesAt = async (path: string) => allFrames((await openRecording(path)).frames());

/** Has rosbags, an independent writer, make a ROS 2 bag of a ROS 1 bag. */
async function convert(context: TestContext, from: string | Entry[], ...options: string[]) {
  const scratch = scratchFolder();
  const source = typeof from === 'string' ? from : join(scratch, 'source.bag');
  if (typeof from !== 'string') writeFileSync(source, writeRos1Bag(from));
  const folder = join(scratch, 'bag');
  const { code, stdout, stderr } = await run(needTool(context, 'rosbags-convert'), [
    '--src',
    source,
    '--dst',
    folder,
    ...options,
  ]);
  expect(code, stdout + stderr).toBe(0);
  return {
    source,
    folder,
    file: join(
      folder,
      readdirSync(folder).find((name) => name !== 'metadata.yaml')!,
    ),
  };
}

async function writeMcap(
  entries: Entry[],
  options: Partial<McapWriterOptions> = {},
  catalogue: Parameters<typeof definitionsOf>[1] = ros2humble,
) {
  const writable = new TempBuffer();
  const writer = new McapWriter({ writable, ...options });
  await writer.start({ profile: 'ros2', library: '' });
  const { topic, type } = entries[0];
  const schemaId = await writer.registerSchema({
    name: type.replace('/', '/msg/'),
    encoding: '',
    data: new Uint8Array(),
  });
  const channelId = await writer.registerChannel({ topic, schemaId, messageEncoding: 'cdr', metadata: new Map() });
  const encoder = new MessageWriter(definitionsOf(type, catalogue));
  for (const { message } of entries)
    await writer.addMessage({
      channelId,
      sequence: 0,
      logTime: 0n,
      publishTime: 0n,
      data: encoder.writeMessage(message),
    });
  await writer.end();
  return writable.get();
}

test.for([
  ['SQLite', []],
  ['MCAP with zstd chunks', ['--dst-storage', 'mcap', '--compress', 'zstd', '--compress-mode', 'storage']],
] as const)(
  'a real bag converted to %s gives the same frames, as a folder, a file, and cut short',
  async ([, options], context) => {
    const { source, folder, file } = await convert(context, needShared(context, REAL_BAG), ...options);
    const expected = digits(await framesAt(source));
    expect(digits(await framesAt(folder))).toEqual(expected);
    const recording = await openRecording(file);
    expect(recording).toMatchObject({ frameCount: 476, warnings: [] });
    const late = digits(await allFrames((await openRecording(folder)).frames(14)));
    expect(late).toEqual(expected.slice(-late.length));
    expect(late.length).toBeGreaterThan(10);

    const bytes = readFileSync(file);
    const cut = await open(bytes.subarray(0, Math.floor(bytes.length / 2)));
    expect(cut.warnings).toEqual([expect.stringContaining('cut short')]);
    expect(cut.frameCount).toBeGreaterThan(150);
    expect(digits(await allFrames(cut.frames()))).toEqual(expected.slice(0, cut.frameCount));
  },
);

test.for(['file', 'message'])('a bag that zstd packed by %s opens', async (mode, context) => {
  const { source, folder } = await convert(context, openniEntries(20), '--compress', 'zstd', '--compress-mode', mode);
  expect(digits(await framesAt(folder))).toEqual(digits(await framesAt(source)));
});

test('a ROS4HRI bag is read with its static transforms', async (context) => {
  const times = [4, 4.1, 4.2];
  const trees = times.map((time) => ros4hri(performer(time), time));
  const entries = trees.flatMap(({ root, moving }, at) => [onTf(times[at], [root]), onTf(times[at] + 0.001, moving)]);
  const frames = await framesAt((await convert(context, [onTf(0, trees[0].fixed, '/tf_static'), ...entries])).folder);
  expect(frames.map(({ bodies }, at) => worstDistance(bodies[0], performer(times[at])) < 1e-9)).toEqual([
    true,
    true,
    true,
  ]);
});

const MARKERS = [4, 4.1, 4.2].map((time) => ({
  topic: '/body_tracking_data',
  type: MARKERS_TYPE,
  time,
  message: azure([performer(time)], time),
}));

test("Azure Kinect's markers, which overflow SQLite's pages, are read from both kinds of bag", async (context) => {
  const { source, file } = await convert(context, MARKERS, '--dst-typestore', 'ros2_humble');
  for (const path of [source, file]) {
    const frames = await framesAt(path);
    expect(frames.map(({ bodies }, at) => worstDistance(bodies[0], performer(MARKERS[at].time)) < 1e-9)).toEqual([
      true,
      true,
      true,
    ]);
  }
});

test('markers from before Humble, which have fewer fields, give the same frames', async () => {
  const [old, recent] = [await open(await writeMcap(MARKERS, {}, ros2galactic)), await open(await writeMcap(MARKERS))];
  expect(old.frameCount).toBe(3);
  expect(digits(await allFrames(old.frames()))).toEqual(digits(await allFrames(recent.frames())));
});

test('MCAP is read without chunks, and with chunks that liblz4 packed', async (context) => {
  const script =
    'import sys, lz4.frame; sys.stdout.buffer.write(lz4.frame.compress(sys.stdin.buffer.read(), block_checksum=True))';
  const python = needTool(context, 'python');
  const compressChunk = (input: Uint8Array) => ({
    compression: 'lz4',
    compressedData: execFileSync(python, ['-c', script], { input }),
  });
  const entries = openniEntries(60);
  const [plain, packed] = [
    await open(await writeMcap(entries, { useChunks: false })),
    await open(await writeMcap(entries, { compressChunk })),
  ];
  expect([plain.frameCount, packed.warnings]).toEqual([60, []]);
  expect(digits(await allFrames(packed.frames()))).toEqual(digits(await allFrames(plain.frames())));
});

test('the parts of a split bag play in order, with no metadata and an empty last part', async () => {
  const folder = scratchFolder();
  const entries = openniEntries(22);
  for (let part = 0; part < 11; part++)
    writeFileSync(join(folder, `show_${part}.mcap`), await writeMcap(entries.slice(part * 31, part * 31 + 31)));
  writeFileSync(join(folder, 'show_11.mcap'), '');
  const recording = await openRecording(folder);
  expect(recording.warnings).toEqual([`${folder}: show_11.mcap was left out: the file is empty.`]);
  expect(digits(await allFrames(recording.frames()))).toEqual(
    digits(await allFrames((await open(await writeMcap(entries))).frames())),
  );
  copyFileSync(join(folder, 'show_0.mcap'), join(folder, 'other.mcap'));
  await expect(openRecording(folder)).rejects.toThrow(/several recordings/);
  mkdirSync(join(folder, 'empty'));
  await expect(openRecording(join(folder, 'empty'))).rejects.toThrow(/no .mcap or .db3 file/);
});

test('a chunk whose checksum is wrong is left out, with a warning', async () => {
  const bytes = await writeMcap(openniEntries(30), { chunkSize: 10_000 });
  bytes[Buffer.from(bytes).indexOf('head_1', 30_000) + 20] ^= 1;
  const recording = await open(bytes);
  expect(recording.warnings).toEqual([expect.stringMatching(/record at byte \d+ is damaged/)]);
  expect(recording.frameCount).toBeGreaterThan(20);
});

test('a database that is no bag is refused as such', async (context) => {
  const path = join(scratchFolder(), 'notes.db3');
  await run(needTool(context, 'python'), [
    '-c',
    'import sqlite3, sys; sqlite3.connect(sys.argv[1]).execute("create table notes(a)")',
    path,
  ]);
  await expect(openRecording(path)).rejects.toThrow(/no table "topics", so not a ROS 2 bag/);
});

test('damage gives a clear error or finite frames, never a crash', async (context) => {
  const bags = [
    readFileSync((await convert(context, openniEntries(4))).file),
    await writeMcap(openniEntries(4), { useChunks: false }),
  ];
  // The first bytes of a page or a file hold its structure.
  const edits = fc.array(fc.tuple(fc.nat(20), fc.oneof(fc.nat(120), fc.nat(4095)), fc.nat(255)), {
    minLength: 1,
    maxLength: 12,
  });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...bags), edits, async (bag, changes) => {
      const bytes = Buffer.from(bag);
      for (const [page, offset, value] of changes) bytes[(page * 4096 + offset) % bytes.length] = value;
      const frames = await open(bytes)
        .then((recording) => allFrames(recording.frames()))
        .catch((error) => (error instanceof InputError ? [] : Promise.reject(error)));
      expect(digits(frames).join()).not.toContain('null');
    }),
    { numRuns: 200 },
  );
});
