// The same performance in the shapes that people give their JSON.
import { describe, expect, it } from 'vitest';
import { KINECT_V2, LAYOUTS } from '../../../src/body/layouts.js';
import { writeScratch } from '../../support/performing.js';
import { expectPoses, performance, readJson, tracked, type Point } from '../../support/tracker-files.js';

const bodies = performance();
const frames = tracked(bodies, KINECT_V2);
const labels = KINECT_V2.joints.map(([label]) => label);
const times = frames.map((_, index) => index / 25);
const AXES = ['x', 'y', 'z'];
const xyz = ([x, y, z]: Point) => ({ x, y, z });
const byJoint = <Value>(valueOf: (joint: number) => Value) =>
  Object.fromEntries(labels.map((label, joint) => [label, valueOf(joint)]));
const byAxis = <Value>(valueOf: (axis: number) => Value) =>
  Object.fromEntries(AXES.map((name, axis) => [name, valueOf(axis)]));
const keyed = (keyOf: (index: number) => unknown) =>
  Object.fromEntries(frames.map((points, index) => [keyOf(index), points]));
const timed = (valueOf: (points: Point[], index: number) => object) =>
  frames.map((points, index) => ({ t: times[index], ...valueOf(points, index) }));
const columns = labels.flatMap((label) => AXES.map((axis) => `${label}_${axis}`));
const flatRecords = timed((points) => Object.fromEntries(points.flat().map((value, at) => [columns[at], value])));
const box = Array.from({ length: 8 }, (_, corner) => [corner & 1, corner & 2, 2 + (corner >> 2)]);
const read = (document: unknown, layout?: string) =>
  readJson(JSON.stringify(document), layout ? { layout: writeScratch('layout.yaml', `version: 1\n${layout}`) } : {});

it.each<[string, unknown]>([
  ['keyed by milliseconds', keyed((index) => 1_700_000_000_000 + 40 * index)],
  ['keyed by seconds', keyed((index) => times[index])],
  ['keyed by the time of day', keyed((index) => new Date(40 * index).toISOString())],
  ['keyed by pictures, further in', { fps: 25, results: keyed((index) => `shot_${index}.png`) }],
  [
    'nested, with a rate',
    { take: { clips: [{ sampleRate: 25, list: frames.map((points) => ({ values: points.flat() })) }] } },
  ],
  ['with the rate among other facts', { data: frames, metadata: { video: 'a.mp4', fps: 25 } }],
  [
    'flat, with a confidence',
    timed((points) => ({ people: [{ pose_keypoints_3d: points.flatMap((point) => [...point, 0.9]) }] })),
  ],
  ['a list for each axis', timed((points) => byAxis((axis) => points.map((point) => point[axis])))],
  ['three lists', timed((points) => ({ pose: [0, 1, 2].map((axis) => points.map((point) => point[axis])) }))],
  [
    'beside boxes and pixels',
    timed((points) => ({ body_list: [{ box, a: points.map(([x, y]) => [x, y]), b: points.toReversed(), c: points }] })),
  ],
  ['joints that start with their index', timed((points) => ({ lm: points.map((point, joint) => [joint, ...point]) }))],
  ["Unity's text", timed((points) => byJoint((joint) => `(${points[joint].join(', ')})`))],
  [
    'people by id',
    timed((points) => ({
      users: { user_7: { bones: points.map((point, joint) => ({ name: labels[joint], real: xyz(point) })) } },
    })),
  ],
  [
    "ROS's stamps",
    frames.map((points, index) => ({
      header: { stamp: { nanosec: ((20 + index) % 25) * 4e7, sec: 9 + Number(index > 4) } },
      joints: points,
    })),
  ],
  ['the times in a list of their own', { timestamps: times, frames }],
  ['a list for each joint', { time: times, ...byJoint((joint) => frames.map((points) => points[joint])) }],
  [
    'a list for each joint and axis',
    { time: times, joints: byJoint((joint) => byAxis((axis) => frames.map((points) => points[joint][axis]))) },
  ],
  [
    'a matrix for each axis',
    { fps: 25, ...byAxis((axis) => frames.map((points) => points.map((point) => point[axis]))) },
  ],
  [
    'tracks with names',
    { fps: 25, tracks: labels.map((name, joint) => ({ name, position: frames.map((points) => points[joint]) })) },
  ],
  ['a key for each coordinate', flatRecords],
  [
    "pandas' columns",
    Object.fromEntries(
      ['t', ...columns].map((key) => [
        key,
        Object.assign(
          {},
          flatRecords.map((record) => record[key as 't']),
        ),
      ]),
    ),
  ],
  ["pandas' split", { columns: ['t', ...columns], data: flatRecords.map(Object.values) }],
  [
    'a record for each joint',
    frames.flatMap((points, index) =>
      points.map((point, joint) => ({ time: times[index], joint: labels[joint], ...xyz(point) })),
    ),
  ],
])('JSON may be %s', async (_, document) => {
  const { all, warnings } = await read(document);
  expectPoses(all, bodies);
  expect(all.map(({ time }) => time)).toEqual(times.map((time) => expect.closeTo(time, 6)));
  expect(warnings).toEqual([]);
});

it.each(LAYOUTS)('a bare list of joints is recognised as $name', async (layout) => {
  const { all, assumed } = await read(tracked(bodies.slice(0, 3), layout));
  expect(assumed.layout).toContain(`${layout.name} (`);
  expectPoses(all, bodies.slice(0, 3));
});

it('frames whose keys were sorted as text play in the order of their numbers', async () => {
  const members = frames.map((points, index) => `"${index}":${JSON.stringify(points)}`);
  const { all, warnings } = await readJson(`{${members.sort().join()}}`);
  expectPoses(all, bodies);
  expect(warnings).toEqual([]);
});

it('a record for each person makes frames of several', async () => {
  const { all } = await read(frames.flatMap((keypoints, frame) => [4, 9].map((id) => ({ frame, id, keypoints }))));
  expect(all.map((frame) => frame.bodies.map(({ id }) => id))).toEqual(frames.map(() => ['4', '9']));
});

it('nested frames play up to a cut', async () => {
  const { all, warnings } = await readJson(JSON.stringify({ take: { list: frames } }).slice(0, -100));
  expectPoses(all, bodies.slice(0, -1));
  expect(warnings).toEqual([expect.stringContaining('cut short')]);
});

describe('paths in a layout file', () => {
  const takes = { takes: [frames.slice(0, 8), frames.slice(8)].map((list) => ({ list })) };

  it('pick among takes, of which the longest plays with a warning', async () => {
    expect(await read(takes)).toMatchObject({
      frameCount: 8,
      warnings: [expect.stringContaining('several sequences')],
    });
    expectPoses((await read(takes, 'paths: { frames: takes.1.list }')).all, bodies.slice(8));
    await expect(read(takes, 'paths: { frames: takes.1.lst }')).rejects.toThrow('Did you mean "takes.1.list"');
  });

  it('point at the joints and the time', async () => {
    const document = timed((points, index) => ({
      wanted: [{ at: points }],
      other: frames[0],
      when: { shot: index / 10 },
    }));
    const { all } = await read(document, 'paths: { joints: wanted.*.at, time: when.shot }');
    expectPoses(all, bodies);
    expect(all[2].time).toBeCloseTo(0.2);
    await expect(read(document, 'paths: { joints: wanted }')).rejects.toThrow('no joints at "wanted"');
  });
});

describe('a refusal names what was found', () => {
  const pixel = ([x, y, z]: Point) => [960 + (1060 * x) / z, 540 - (1060 * y) / z];
  const PARENTS = [-1, 0, 20, 2, 20, 4, 5, 6, 20, 8, 9, 10, 0, 12, 13, 14, 0, 16, 17, 18, 1, 7, 7, 11, 11];
  const offsets = (points: Point[]) =>
    points.map((point, joint) => point.map((value, axis) => value - (points[PARENTS[joint]]?.[axis] ?? 0)));

  it.each<[string, unknown]>([
    ['2D positions', timed((points) => ({ keypoints: points.map(pixel) }))],
    ['2D positions', timed((points) => ({ keypoints: points.flatMap(pixel) }))],
    [
      '2D positions',
      timed((points) => ({ people: [{ pose_keypoints_2d: points.flatMap((point) => [...pixel(point), 0.8]) }] })),
    ],
    ['pixels with a depth', frames.map((points) => points.map((point) => [...pixel(point), 10_000 * point[2]]))],
    ['offset from its parent', frames.map(offsets)],
    [
      'markers on the skin',
      frames.map((points) =>
        Object.fromEntries('LASI RASI LPSI RPSI LSHO LELB LKNE LANK'.split(' ').map((name, at) => [name, points[at]])),
      ),
    ],
    [
      'its skeletons have 13 joints',
      timed((points) => ({ bodies: [{ bounding_box: box, keypoint: points.slice(0, 13) }] })),
    ],
    ['whose keys are t, bodies', timed((points) => ({ bodies: [{ heights: points.flat().slice(0, 14) }] }))],
  ])('%s, case %#', async (message, document) => {
    await expect(read(document)).rejects.toThrow(message);
  });
});
