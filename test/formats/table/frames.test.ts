import { describe, expect, it } from 'vitest';
import { JOINT } from '../../../src/body/joints.js';
import { KINECT_V1, KINECT_V2 } from '../../../src/body/layouts.js';
import { expectPoses, framesOf, lines, performance, readTable, SENSORS, tracked } from '../../support/tracker-files.js';

const bodies = performance();
const others = performance(12, 9);
const rows = tracked(bodies, KINECT_V1).map((points) => points.flat());
const otherRows = tracked(others, KINECT_V1, (point) => SENSORS.kinect([point[0], point[1] + 1, point[2]])).map(
  (points) => points.flat(),
);
const names = KINECT_V1.joints.flatMap(([label]) => ['X', 'Y', 'Z'].map((axis) => label + axis));
const stamped = (stamp: (index: number) => unknown) => rows.map((row, index) => [stamp(index), ...row]);
const timesOf = async (text: string, fps?: number) =>
  (await readTable(text, { fps })).all.map(({ time }) => Number(time.toFixed(5)));

describe('times', () => {
  it.each([
    ['seconds', (index: number) => (1_700_000_000 + index / 25).toFixed(3)],
    ['milliseconds', (index: number) => 1_700_000_000_000 + 40 * index],
    ['microseconds', (index: number) => 40_000 * index],
    ['ticks', (index: number) => 31_867_373_716 + 400_000 * index],
    [
      'ticks with their digits in groups',
      (index: number) => `"${(31_867_373_716 + 400_000 * index).toLocaleString('en')}"`,
    ],
    ['nanoseconds', (index: number) => 1_700_000_000_000_000_000n + 40_000_000n * BigInt(index)],
    ['a date and time', (index: number) => new Date(1_700_000_000_000 + 40 * index).toISOString()],
    ['a time of day', (index: number) => new Date(1_700_000_000_000 + 40 * index).toISOString().slice(11, 23)],
  ])('may be in %s, and then --fps changes nothing', async (_, stamp) => {
    expect(await timesOf(lines(stamped(stamp)), 10)).toEqual(rows.map((__, index) => index / 25));
  });

  /** From just before midnight. */
  const clock = (index: number) => new Date(1_709_683_199_800 + 40 * index).toISOString();
  const pad = (count: number) => String(count).padStart(2, '0');
  it.each<[string, (index: number) => unknown]>([
    ['time', (index) => (45_356.588 + index / 25 / 86_400).toFixed(11)],
    ['Time (min)', (index) => index / 25 / 60],
    ['time', clock],
    ['time', (index) => clock(index).replace('T', ' ').replace('Z', '000+01:00')],
    ['time', (index) => clock(index).slice(0, -1).replace(/[T:.]/g, '-')],
    [
      'time',
      (index) =>
        `3/5/2024 ${index < 5 ? '11:59:59' : '12:00:00'}${clock(index).slice(19, 23)} ${index < 5 ? 'AM' : 'PM'}`,
    ],
    ['time', (index) => `0 days 00:00:0${(index / 25).toFixed(6)}`],
    ['time', (index) => `${40 * index} ms`],
    ['time', (index) => (index < 5 ? `${59.8 + index / 25}s` : `1 min ${(index - 5) / 25} sec`)],
    ['time', (index) => `PT${index / 25}S`],
    ['time', (index) => `14:07:09:${40 * index}`],
    ['timecode', (index) => `01:00:${pad(Number(index > 4))}:${pad((20 + index) % 25)}`],
    ['secs,nsecs', (index) => `${1_622_211_853 + Number(index > 4)},${((20 + index) % 25) * 4e7}`],
    ['tv_sec,tv_usec', (index) => `${1_622_211_853 + Number(index > 4)},${((20 + index) % 25) * 4e4}`],
  ])('may be written under "%s" as tools do, case %#', async (name, stamp) => {
    const { all, warnings } = await readTable(lines([[name, ...names], ...stamped(stamp)]));
    expect([all.map(({ time }) => time), warnings]).toEqual([
      rows.map((_, index) => expect.closeTo(index / 25, 5)),
      [],
    ]);
  });

  it('in drop-frame timecode have no gap at the minute', async () => {
    const stamp = (index: number) => (index < 5 ? `00:00:59;${25 + index}` : `00:01:00;${pad(index - 3)}`);
    expect((await readTable(lines(stamped(stamp)))).duration).toBeCloseTo(11 / 29.97, 5);
  });

  it('in whole seconds space the frames evenly, and in an unlikely unit name their column', async () => {
    const timed = (stamp: (index: number) => number) => readTable(lines([['clock', ...names], ...stamped(stamp)]));
    expect(await timed((index) => 500 + (index >> 2))).toMatchObject({
      duration: 2.75,
      warnings: [expect.stringContaining('spaced evenly')],
    });
    expect((await timed((index) => index / 1800)).warnings).toEqual([
      expect.stringContaining('"clock", read as seconds, make 1800 frames'),
    ]);
  });

  it('are in the unit that the header names', async () => {
    expect((await timesOf(lines([['Time (ms)', ...names], ...stamped((index) => 2 * index)])))[5]).toBe(0.01);
    expect((await timesOf(lines([['time', ...names], ...stamped((index) => index)])))[5]).toBe(5);
  });

  it('that do not rise give way to the rate, with a warning', async () => {
    const { duration, warnings } = await readTable(lines([['timestamp', ...names], ...stamped(() => 1_700_000_000)]));
    expect([duration, warnings]).toEqual([11 / 30, [expect.stringContaining('"timestamp" holds no times that rise')]]);
  });

  it('come from --fps where there are none, and frame numbers keep their gaps', async () => {
    expect((await timesOf(lines(rows), 10)).slice(0, 3)).toEqual([0, 0.1, 0.2]);
    expect((await timesOf(lines(stamped((index) => (index < 2 ? 100 : 103) + index)), 10)).slice(0, 4)).toEqual([
      0, 0.1, 0.5, 0.6,
    ]);
  });

  it('keep rising, with every row played, where frame numbers repeat', async () => {
    const { all, duration } = await readTable(lines(stamped((index) => [1, 2, 2, 3, 4, 4, 4, 5, 6, 7, 8, 9][index])));
    expectPoses(all, bodies);
    all.slice(1).forEach(({ time }, index) => expect(time).toBeGreaterThan(all[index].time));
    expect(duration).toBeCloseTo(8 / 30, 9);
  });

  it('keep rising, with a warning, where the clock starts again', async () => {
    const { all, warnings } = await readTable(lines(stamped((index) => 40 * (index % 6))));
    expect(all.at(-1)!.time).toBeCloseTo(0.44, 9);
    expect(warnings).toEqual([expect.stringContaining('run backwards')]);
  });

  it('let a long recording start anywhere', async () => {
    const recording = await readTable(lines(Array.from({ length: 700 }, (_, index) => rows[index % 12])));
    expect([recording.frameCount, recording.duration]).toEqual([700, 699 / 30]);
    expect(await framesOf(recording, 23)).toEqual(recording.all.slice(690));
  });
});

describe('lost tracking', () => {
  it.each([
    ['zeros', (index: number) => [index, ...names.map(() => 0)]],
    ['empty cells', (index: number) => [index, ...names.map(() => '')]],
    ['NaN', (index: number) => [index, ...names.map(() => 'NaN')]],
    ['a lone frame number', (index: number) => [index]],
  ])('is a frame of %s', async (_, lost) => {
    const text = lines([
      ['frame', ...names],
      ...rows.map((row, index) => (index % 5 === 0 ? lost(index) : [index, ...row])),
    ]);
    expect((await readTable(text)).all.map((frame) => frame.bodies.length)).toEqual(
      rows.map((__, index) => Number(index % 5 > 0)),
    );
    await expect(readTable(lines([['frame', ...names], ...rows.map((__, index) => lost(index))]))).rejects.toThrow(
      'nobody is tracked',
    );
  });

  it('may last for thousands of frames before anyone comes', async () => {
    const wait = Array.from({ length: 3000 }, (_, index) => [1e9 + 33 * index, ...names.map(() => '0.000')]);
    const { all } = await readTable(lines([...wait, ...stamped((index) => 1e9 + 33 * (3000 + index))]));
    expectPoses(all.slice(3000), bodies);
    expect(all[3000].time).toBeCloseTo(99, 6);
  });

  it('of one joint is its tracking state of 0, but not a confidence of 0 beside a position', async () => {
    const confidencesWith = async (values: number[]) => {
      const text = lines(
        tracked(bodies, KINECT_V2).map((points) =>
          points.flatMap((point, joint) => [...point, values[joint] ?? values[2]]),
        ),
      );
      const { joints } = (await readTable(text)).all[0].bodies[0];
      return [JOINT.pelvis, JOINT.torso, JOINT.neck].map((joint) => joints[joint].confidence);
    };
    expect(await confidencesWith([0, 1, 2])).toEqual([0, 0.5, 1]);
    expect(await confidencesWith([0, 0.7, 1])).toEqual([0.01, 0.7, 1]);
  });
});

describe('several people', () => {
  it.each([[[['time', 'body_id', ...names]]], [[]]])('may take a row each', async (header) => {
    const both = rows.flatMap((row, index) => [
      [40 * index, '72057594037928243', ...row],
      [40 * index, '72057594037928244', ...otherRows[index]],
    ]);
    const { all } = await readTable(lines([...header, ...both]));
    expect(all[0].bodies.map(({ id }) => id)).toEqual(['72057594037928243', '72057594037928244']);
    expectPoses(all, bodies);
    expectPoses(
      all.map((frame) => frame.bodies[1]),
      others,
    );
  });

  it('may take a row for each of their joints', async () => {
    const people = [tracked(bodies, KINECT_V2), tracked(others, KINECT_V2)];
    const both = bodies.flatMap((_, frame) =>
      people.flatMap((frames, id) => frames[frame].map((point, joint) => [frame, id, joint, ...point])),
    );
    const { all } = await readTable(lines([['frame', 'body', 'joint', 'x', 'y', 'z'], ...both]));
    expectPoses(all, bodies);
    expectPoses(
      all.map((frame) => frame.bodies[1]),
      others,
    );
  });

  it('may share a row', async () => {
    const { all } = await readTable(
      lines(rows.map((row, index) => [...row, ...(index < 4 ? row.map(() => 0) : otherRows[index])])),
    );
    expectPoses(all, bodies);
    expectPoses(
      all.flatMap((frame) => frame.bodies.slice(1)),
      others.slice(4),
    );
  });
});

describe('an NTU skeleton', () => {
  const person = (id: string, points: number[][]) => [
    [id, 0, 1, 1, 1, 1, 0, 0.03, 0.05, 2],
    [25],
    ...points.map((point) => [...point, 277.4, 191.8, 1036.2, 519.2, -0.2, 0.05, 0.97, -0.1, 2]),
  ];
  const [first, second] = [tracked(bodies, KINECT_V2), tracked(others, KINECT_V2)];
  const frames = first.flatMap((points, index) =>
    index === 0 ? [[0]] : [[2], ...person('72057594037931101', points), ...person('72057594037931102', second[index])],
  );
  const text = lines([[12], ...frames], ' ');

  it('gives each body under its own id, and frames without any', async () => {
    const { all, format } = await readTable(text);
    expect(format).toContain('NTU');
    expect(all[0].bodies).toEqual([]);
    expect(all[1].bodies.map(({ id }) => id)).toEqual(['72057594037931101', '72057594037931102']);
    expectPoses(all.slice(1), bodies.slice(1));
    expectPoses(
      all.slice(1).map((frame) => frame.bodies[1]),
      others.slice(1),
    );
  });

  it('plays up to a cut, and names the line of other damage', async () => {
    const { frameCount, warnings } = await readTable(text.slice(0, -500));
    expect([frameCount, warnings]).toEqual([11, [expect.stringContaining('cut short after 11 of its 12 frames')]]);
    await expect(readTable(text.split('\n').toSpliced(70, 1).join('\n'))).rejects.toThrow(/take.csv, line 8\d: /);
    await expect(readTable('3\n0\n0\n0\n')).rejects.toThrow('nobody is tracked');
  });
});

it.each(['Total', ''])('a last row of sums under "%s" is no frame', async (label) => {
  const sums = names.map((_, column) => rows.reduce((sum, row) => sum + row[column], 0));
  const { all, warnings } = await readTable(lines([...stamped((index) => index / 25), [label, ...sums]]));
  expectPoses(all, bodies);
  expect(warnings).toEqual([expect.stringContaining('line 13')]);
});

it.each([
  ['names', (joint: number) => KINECT_V1.joints[joint][0]],
  ['numbers', (joint: number) => joint],
])('a table may be sorted by joint, under their %s', async (_, key) => {
  const cells = KINECT_V1.joints.flatMap((__, joint) =>
    rows.flatMap((row, frame) =>
      joint === 1 && frame === 3 ? [] : [[key(joint), frame / 25, ...row.slice(3 * joint, 3 * joint + 3)]],
    ),
  );
  const { all, duration } = await readTable(lines([['joint', 'time', 'x', 'y', 'z'], ...cells]));
  expectPoses(all, bodies);
  expect(duration).toBeCloseTo(0.44);
});
