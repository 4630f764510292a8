// Files that would play as something else, were nothing said.
import { describe, expect, it } from 'vitest';
import { KINECT_V1, KINECT_V2, MEDIAPIPE } from '../../../src/body/layouts.js';
import {
  expectPoses,
  inPicture,
  lines,
  performance,
  readJson,
  readTable,
  tracked,
  worldLandmarks,
  type Point,
} from '../../support/tracker-files.js';

const bodies = performance(48);
const frames = tracked(bodies, KINECT_V1);
const rows = frames.map((points) => points.flat());
const names = (axes: string[]) => KINECT_V1.joints.flatMap(([label]) => axes.map((axis) => `${label}_${axis}`));
const scaledFrom = (start: number, factor: number, end = Infinity) =>
  rows.map((row, frame) => row.map((value) => (frame >= start && frame < end ? value * factor : value)));

describe('a change of unit', () => {
  it.each([
    [40, 1000, 'take.csv, frame 41: its unit of length changes: the performer becomes 1000 times as large'],
    [6, 100, 'take.csv, frame 7: its unit of length changes: the performer becomes 100 times as large'],
    [40, 1 / 2.54, 'take.csv, frame 41: its unit of length changes: the performer becomes 2.5 times as small'],
    [24, 1000, 'its unit of length changes: the performer becomes 1000 times as large'],
  ])('after %i frames, by %f, is refused', async (start, factor, message) => {
    await expect(readTable(lines(scaledFrom(start, factor)))).rejects.toThrow(message);
  });

  it('is refused in JSON too', async () => {
    await expect(readJson(JSON.stringify(scaledFrom(40, 1000)))).rejects.toThrow('frame 41: its unit of length');
  });

  it("is not seen in a tracker's slip, or in a child who takes over", async () => {
    for (const table of [scaledFrom(30, 3, 32), scaledFrom(40, 0.6)])
      expect(await readTable(lines(table))).toMatchObject({ frameCount: 48, warnings: [] });
  });

  it('of time is warned of, and a pause is not', async () => {
    const timed = (time: (frame: number) => number) =>
      readTable(lines([['time', ...names(['x', 'y', 'z'])], ...rows.map((row, frame) => [time(frame), ...row])]));
    expect((await timed((frame) => (frame < 26 ? frame / 25 : frame * 40))).warnings).toEqual([
      expect.stringContaining('its unit of time seems to change at frame 27'),
    ]);
    expect((await timed((frame) => frame / 25 + (frame < 26 ? 0 : 600))).warnings).toEqual([]);
  });
});

describe('a cut inside the last number', () => {
  const written = (write: (value: number) => string, separator = ',') =>
    lines(
      rows.map((row) => row.map(write)),
      separator,
    );

  it.each([
    ['five decimals', written((value) => value.toFixed(5)), [1, 4, 6]],
    ['exponents', written((value) => value.toExponential(6), ' '), [1, 2, 5]],
    ['whole millimetres', written((value) => (1000 * value).toFixed(0)), [1, 3]],
    ['no trailing zeros', written((value) => String(Number((value + Math.sin(value * 1e4) / 1e4).toFixed(8)))), [6]],
    ['a comma after it', written((value) => value.toFixed(5)).replaceAll('\n', ',\n'), [2, 5]],
  ])('of %s loses that frame, with a warning', async (_, text, cuts) => {
    expect(await readTable(text.trimEnd())).toMatchObject({ frameCount: 48, warnings: [] });
    for (const cut of cuts) {
      const { all, warnings } = await readTable(text.trimEnd().slice(0, -cut));
      expectPoses(all, bodies.slice(0, 47), 2e-3);
      expect(warnings).toEqual(['take.csv: it is cut short in line 48, and plays up to there.']);
    }
  });

  it('is not seen in a last joint that is lost', async () => {
    const text = written((value) => value.toFixed(5)).replace(/(,[^,]+){3}\n$/, ',0,0,0');
    expect(await readTable(text)).toMatchObject({ frameCount: 48, warnings: [] });
  });

  it("is seen in an NTU skeleton's last position", async () => {
    const body = (points: Point[]) =>
      `1\n7 0\n25\n${lines(
        points.map((point) => [...point, 1, 1, 1, 1, 0, 0, 0, 1, 2]),
        ' ',
      )}`;
    const text = `4\n${tracked(bodies.slice(0, 4), KINECT_V2).map(body).join('')}`;
    const { frameCount, warnings } = await readTable(text.replace(/\d\d( \d){9}\n$/, ''));
    expect([frameCount, ...warnings]).toEqual([3, expect.stringContaining('cut short after 3 of its 4 frames')]);
  });
});

describe('places in a picture', () => {
  const pixel = ([x, y, z]: Point) => [960 + (1060 * x) / z, 540 - (1060 * y) / z];
  const table = (cells: (point: Point, joint: number) => number[]) => frames.map((points) => points.flatMap(cells));
  const score = (joint: number) => 0.6 + (joint % 5) / 10;

  it.each([
    ['alone', table(pixel), '2D positions'],
    ['under a header', [names(['x', 'y']), ...table(pixel)], '2D positions'],
    ['with a score', table((point, joint) => [...pixel(point), score(joint)]), '2D positions'],
    [
      'as shares of it',
      table((point, joint) => [...pixel(point).map((at) => at / 1920), score(joint)]),
      '2D positions',
    ],
    ['with zeros', table((point) => [...pixel(point), 0]), '2D positions'],
    [
      'with a depth in metres',
      table(([x, y, z]) => [2000 + 900 * x, 1500 - 900 * y, z]).slice(0, 3),
      'pixels with a depth',
    ],
    ['with a depth in millimetres', table((point) => [...pixel(point), 1000 * point[2]]), 'pixels with a depth'],
  ])('are refused %s', async (_, cells, what) => {
    await expect(readTable(lines(cells))).rejects.toThrow(`take.csv: it holds ${what}`);
  });

  it('are not seen in a camera that has the performer below it and to one side', async () => {
    const { all, warnings } = await readTable(
      lines(table(([x, y, z]) => [2000 - 1000 * x, 2000 - 1000 * y, 1000 * z])),
    );
    expectPoses(all, bodies);
    expect(warnings).toEqual([]);
  });
});

describe('whole stamps without a name', () => {
  it.each([
    [2, 2 / 30, undefined],
    [6, 6 / 30, 'read as frame numbers, but may be milliseconds'],
    [10, 0.01, 'read as milliseconds, but may be frame numbers'],
    [33, 0.033, undefined],
  ])('that rise by %i are %f s apart', async (step, seconds, doubt) => {
    const { all, warnings } = await readTable(lines(rows.map((row, frame) => [frame * step, ...row])));
    expect(all[1].time).toBeCloseTo(seconds, 9);
    expect(warnings).toEqual(doubt ? [expect.stringContaining(doubt)] : []);
  });

  it('are beyond doubt once they have one', async () => {
    const cells = [['time_ms', ...names(['x', 'y', 'z'])], ...rows.map((row, frame) => [frame * 6, ...row])];
    const { all, warnings } = await readTable(lines(cells));
    expect([all[1].time, warnings]).toEqual([0.006, []]);
  });
});

it.each([
  ['bare', rows],
  ['named', [['time', ...names(['x', 'y', 'z'])], ...rows.map((row, frame) => [frame / 25, ...row])]],
  ['short', rows.slice(0, 10)],
])('a transposed table is told so: %s', async (_, cells) => {
  const turned = cells[0].map((_cell, column) => cells.map((row) => row[column]));
  await expect(readTable(lines(turned))).rejects.toThrow(/a column for each frame.*Transpose it/);
});

it.each([
  ['points', frames],
  ['numbers', rows],
])('JSON lists of %s under a title are not one frame of many people', async (_, list) => {
  await expect(readTable(`// take 3\n${JSON.stringify(list.slice(0, 4))}\n`)).rejects.toThrow(
    'text stands above its JSON',
  );
});

describe("some of MediaPipe's landmarks", () => {
  const kept = [0, 11, 12, 13, 14, 15, 16, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32];
  const some = bodies.map(worldLandmarks).map((landmarks) => kept.map((id) => [id, ...Object.values(landmarks[id])]));
  const header = kept.flatMap((id) => ['x', 'y', 'z', 'v'].map((field) => `${field}${id}`));

  it('are known by their numbers, in the header or in the rows', async () => {
    expectPoses((await readTable(lines(some.map((joints) => joints.flat())))).all, bodies);
    expectPoses(
      (await readTable(lines([header, ...some.map((joints) => joints.flatMap((cells) => cells.slice(1)))]))).all,
      bodies,
    );
  });

  it('may be of the image, under their names', async () => {
    const named = bodies.map((body) =>
      Object.fromEntries(kept.map((id) => [MEDIAPIPE.joints[id][0], inPicture(body, 16 / 9)[id]])),
    );
    const { all, warnings } = await readJson(JSON.stringify(named));
    expectPoses(all, bodies, 0.2);
    expect(warnings).toEqual([expect.stringContaining('depth is rough')]);
  });
});
