import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, type TestContext } from 'vitest';
import { InputError } from '../../../src/errors.js';
import { memorySource } from '../../../src/formats/bytes.js';
import { decoderFor } from '../../../src/formats/ros/decoders.js';
import { TF_TYPE } from '../../../src/recognise/ros/messages.js';
import { openRosbag } from '../../../src/formats/rosbag/recording.js';
import { run, scratchFolder } from '../../support/command.js';
import { forgetRos2, needProgram } from '../../support/needs.js';
import { openniEntries, writeRos1Bag } from '../../support/ros-bags.js';
import { allFrames, digits, performer, worstDistance } from '../../support/ros-trackers.js';

forgetRos2();

const open = (bytes: Uint8Array) => openRosbag(memorySource('take.bag', bytes), {});
const framesIn = async (bytes: Uint8Array, from?: number) => allFrames((await open(bytes)).frames(from));
const BAG = writeRos1Bag(openniEntries(100));

async function compressed(context: TestContext, method: string) {
  const path = join(scratchFolder(), 'take.bag');
  writeFileSync(path, BAG);
  const { code, stderr } = await run(needProgram(context, 'rosbag'), ['compress', '-q', `--${method}`, path]);
  expect(code, stderr).toBe(0);
  expect(readFileSync(path, 'latin1')).toContain(`compression=${method}`);
  return readFileSync(path);
}

test('a bag gives its skeletons at their own times, and says what it assumed', async () => {
  const recording = await open(BAG);
  expect(recording).toMatchObject({
    kind: 'tracker',
    frameCount: 100,
    warnings: [],
    assumed: { sides: expect.stringContaining('swapped') },
  });
  expect(recording.duration).toBeCloseTo(3.3, 8);
  for (const { time, bodies } of await allFrames(recording.frames()))
    expect(worstDistance(bodies[0], performer(time))).toBeLessThan(1e-6);
});

test("the old tf package's messages are read too", async () => {
  const old = writeRos1Bag(openniEntries(100).map((entry) => ({ ...entry, type: 'tf/tfMessage' })));
  expect(digits(await framesIn(old))).toEqual(digits(await framesIn(BAG)));
});

test.for(['bz2', 'lz4'])('a bag that rosbag compressed with %s gives the same frames', async (method, context) => {
  const handlers = process.listeners('uncaughtException');
  const bag = await compressed(context, method);
  expect(digits(await framesIn(bag))).toEqual(digits(await framesIn(BAG)));
  expect(process.listeners('uncaughtException')).toEqual(handlers);
});

test('a seek gives what playing from the start gives, and reads less', async () => {
  const bytes = writeRos1Bag(openniEntries(400, 10), 100);
  let lowest = Infinity;
  const source = memorySource('take.bag', bytes);
  const read = (offset: number, length: number) => ((lowest = Math.min(lowest, offset)), source.read(offset, length));
  const recording = await openRosbag({ ...source, read }, {});
  const all = await allFrames(recording.frames());
  for (const from of [0.05, all[105].time, 50, 31.04]) {
    lowest = Infinity;
    expect(digits(await allFrames(recording.frames(from)))).toEqual(digits(all.filter(({ time }) => time >= from)));
  }
  expect(lowest).toBeGreaterThan(bytes.length / 2);
});

test('times go on rising where the stamps start again', async () => {
  const times = (await framesIn(writeRos1Bag([...openniEntries(10), ...openniEntries(10)]))).map(({ time }) => time);
  expect(times).toEqual(times.map((_, frame) => expect.closeTo(frame / 30, 6)));
  expect(times).toHaveLength(20);
});

test.for(['plain', 'lz4'])(
  'a %s bag that was cut in mid-chunk plays up to the cut, with a warning',
  async (method, context) => {
    const bag = method === 'plain' ? BAG : await compressed(context, method);
    const whole = digits(await framesIn(BAG));
    for (const share of [0.3, 0.55]) {
      const recording = await open(bag.subarray(0, Math.floor(bag.length * share)));
      expect(recording.warnings).toEqual([expect.stringContaining('cut short')]);
      expect(recording.frameCount).toBeGreaterThan(100 * share - 8);
      expect(digits(await allFrames(recording.frames()))).toEqual(whole.slice(0, recording.frameCount));
    }
  },
);

test('the bag of a recorder that was killed plays, though its last chunk has no size', async (context) => {
  const path = join(scratchFolder(), 'whole.bag');
  writeFileSync(path, BAG);
  needProgram(context, 'rosbag');
  const script = `
import os, sys, rosbag
out = rosbag.Bag(sys.argv[1] + '.active', 'w', chunk_threshold=100000)
for topic, raw, time in rosbag.Bag(sys.argv[1]).read_messages(raw=True): out.write(topic, raw, time, raw=True)
os._exit(0)`;
  expect((await run('/usr/bin/python3', ['-c', script, path])).stderr).toBe('');
  const recording = await open(readFileSync(`${path}.active`));
  expect(recording.frameCount).toBeGreaterThan(95);
  expect(recording.warnings).toEqual([expect.stringContaining(`${recording.name}: it was cut short`)]);
});

test('a bag cut before its first skeleton, and one of an older version, say so', async () => {
  await expect(open(BAG.subarray(0, 3000))).rejects.toThrow(/no skeleton.*cut short at byte 3000/);
  await expect(open(Buffer.from('#ROSBAG V1.2\n'))).rejects.toThrow(/take.bag, line 1: .*rosbag fix/);
});

test('damage gives a clear error or finite frames, never a crash', async (context) => {
  const small = writeRos1Bag(openniEntries(4), 25);
  const packed = (await compressed(context, 'lz4')).subarray(0, 9000);
  const changes = fc.array(fc.tuple(fc.double({ min: 0, max: 1, noNaN: true }), fc.nat(5000), fc.nat(255)), {
    minLength: 1,
    maxLength: 6,
  });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(small, packed), changes, async (bag, edits) => {
      const bytes = Buffer.from(bag);
      for (const [share, shift, value] of edits)
        bytes[4100 + Math.floor((share * bytes.length + shift) % (bytes.length - 4100))] = value;
      const frames = await framesIn(bytes).catch((error) => (error instanceof InputError ? [] : Promise.reject(error)));
      expect(digits(frames).join()).not.toContain('null');
    }),
  );
});

test('a count that is larger than its message is refused before anything is allocated', () => {
  const message = Buffer.alloc(100);
  message.writeUInt32LE(30_000_000);
  expect(() => decoderFor('ros1', TF_TYPE)(message)).toThrow('A count is larger than its message');
});
