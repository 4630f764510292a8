import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { poseFigure } from '../../../src/body/figure.js';
import { JOINT } from '../../../src/body/joints.js';
import { AZURE_KINECT, CAD_60, KINECT_V1, KINECT_V2, LAYOUTS, MEDIAPIPE, NITE } from '../../../src/body/layouts.js';
import {
  expectPoses,
  lines,
  performance,
  readTable,
  SENSORS,
  tracked,
  type Point,
} from '../../support/tracker-files.js';

const bodies = performance();
const v1 = tracked(bodies, KINECT_V1);
const v2 = tracked(bodies, KINECT_V2);
const turn = (seed: number) =>
  [Math.sin(seed), Math.cos(seed), Math.sin(2 * seed), Math.cos(2 * seed)].map((part) =>
    (part / Math.SQRT2).toFixed(4),
  );

describe('a table without a header', () => {
  it.each(LAYOUTS)('is recognised as $name, with a frame or a joint a row', async (layout) => {
    const frames = tracked(bodies, layout, layout.yDown ? SENSORS.optical : SENSORS.kinect);
    for (const text of [lines(frames.map((points) => points.flat())), lines(frames.flat(), ' ')]) {
      const { all, assumed, warnings } = await readTable(text);
      expect(assumed.layout).toBe(`${layout.name} (${layout.joints.length} joints)`);
      expect(warnings).toEqual([]);
      expectPoses(all, bodies);
    }
  });

  it('gives back the pose that was written, in any arrangement', async () => {
    const arrangement = fc.record({
      layout: fc.nat(LAYOUTS.length - 1),
      sensor: fc.constantFrom('kinect', 'optical'),
      perMetre: fc.constantFrom(1, 100, 1000),
      separator: fc.constantFrom(',', ', ', ';', '\t', ' ', '   ', '|'),
      before: fc.subarray(['frame', 'time', 'subject']),
      extra: fc.constantFrom('none', 'confidence', 'state', 'word', 'turn', 'turn and state'),
      label: fc.constantFrom([], [3], ['wave']),
      jointRows: fc.boolean(),
      header: fc.boolean(),
      zipped: fc.boolean(),
      start: fc.integer({ min: 0, max: 15 }),
      count: fc.constantFrom(1, 3, 12),
    });
    await fc.assert(
      fc.asyncProperty(arrangement, async (form) => {
        const people = performance(form.count, form.start);
        const before = (index: number) =>
          form.before.map((name) => ({ frame: index + 1, time: (5 + index / 25).toFixed(2), subject: 7 })[name]);
        const extra = (seed: number) =>
          ({
            confidence: [0.9],
            state: [2],
            word: ['Tracked'],
            turn: turn(seed),
            'turn and state': [...turn(seed), 2],
          })[form.extra as string] ?? [];
        const extraNames = extra(0).map((_, index, all) =>
          index < 4 && all.length > 1 ? `q${'wxyz'[index]}` : 'state',
        );
        const fields = ['x', 'y', 'z', ...extraNames];
        const labels = LAYOUTS[form.layout].joints.map(([label]) => label);
        const rows = tracked(people, LAYOUTS[form.layout], SENSORS[form.sensor], form.perMetre).flatMap(
          (points, index) => {
            const joints = points.map((point, joint) => [...point, ...extra(index + joint)]);
            if (!form.jointRows) return [[...before(index), ...joints.flat(), ...form.label]];
            return joints.map((cells, joint) => [
              ...before(index),
              ...(form.header ? [labels[joint]] : []),
              ...cells,
              ...form.label,
            ]);
          },
        );
        const names = form.jointRows
          ? ['joint', ...fields]
          : labels.flatMap((label) => fields.map((field) => `${label}_${field}`));
        const text = lines(
          [...(form.header ? [[...form.before, ...names, ...form.label.map(() => 'label')]] : []), ...rows],
          form.separator,
        );
        const { all, warnings } = await readTable(form.zipped ? gzipSync(text) : text);
        expect(warnings).toEqual([]);
        expectPoses(all, people);
        expect(all.at(-1)!.time).toBeCloseTo((form.count - 1) / (form.before.includes('time') ? 25 : 30), 9);
      }),
      { numRuns: Number(process.env.RUNS ?? 80) },
    );
  });

  it('may hold a T-pose that is perfectly flat, with a warning', async () => {
    const rows = tracked([poseFigure()], NITE, ([, y, z]) => [-y, z, 2]).map((points) => points.flat());
    const { all, warnings } = await readTable(lines(rows));
    expectPoses(all, [poseFigure()]);
    expect(warnings).toEqual([expect.stringContaining('one plane')]);
  });

  it('may be in no usual unit, with a warning', async () => {
    const { all, warnings } = await readTable(
      lines(tracked(bodies, KINECT_V1, SENSORS.kinect, 5).map((points) => points.flat())),
    );
    expectPoses(all, bodies, 0.06);
    expect(warnings).toEqual([expect.stringContaining('no usual unit')]);
  });

  it('may have all the x, then all the y, then all the z', async () => {
    const rows = v1.map((points) => [0, 1, 2].flatMap((axis) => points.map((point) => point[axis])));
    expectPoses((await readTable(lines(rows))).all, bodies);
  });

  it('may have all the orientations after all the positions', async () => {
    const rows = v2.map((points, index) => [...points.flat(), ...points.flatMap((_, joint) => turn(index + joint))]);
    const { all, assumed } = await readTable(lines(rows));
    expect(assumed.layout).toContain('kinect-v2');
    expect(all.map((frame) => frame.bodies.length)).toEqual(bodies.map(() => 1));
    expectPoses(all, bodies);
  });

  it("may have CAD-60's rotation matrices and its closing END", async () => {
    const rows = tracked(bodies, CAD_60, SENSORS.kinect, 1000).map((points, index) => [
      index + 1,
      ...points.flatMap((point, joint) => [...(joint < 11 ? [1, 0, 0, 0, 1, 0, 0, 0, 1, 1] : []), ...point, 1]),
      '',
    ]);
    const { all, warnings } = await readTable(`${lines(rows)}END\n`);
    expectPoses(all, bodies);
    expect(warnings).toEqual([]);
  });

  it.each([
    ['0 0 0;', (point: Point) => point.join(' '), ';'],
    ['"(0, 0, 0)",', (point: Point) => `"(${point.join(', ')})"`, ','],
    ['[0, 0, 0],', (point: Point) => `[${point.join(', ')}]`, ','],
    ['0,0,0 ', (point: Point) => point.join(','), ' '],
  ])('may group each joint as %s', async (_, cell, separator) => {
    expectPoses(
      (
        await readTable(
          lines(
            v1.map((points) => points.map(cell)),
            separator,
          ),
        )
      ).all,
      bodies,
    );
  });

  it('may hold a seated performer, whose legs are zeros', async () => {
    const rows = v1.map((points) => points.flatMap((point, joint) => (joint < 2 || joint > 11 ? [0, 0, 0] : point)));
    const { all, assumed } = await readTable(lines(rows));
    expect(assumed).toMatchObject({ layout: 'kinect-v1 (20 joints)', axes: '+y up, -z forward, -x left' });
    expect(all[0].bodies[0].joints[JOINT.left_knee].confidence).toBe(0);
  });
});

describe('a header', () => {
  it.each([
    ['HeadX', (label: string, axis: string) => label + axis.toUpperCase()],
    ['x_Head', (label: string, axis: string) => `${axis}_${label}`],
    ['headx', (label: string, axis: string) => label.toLowerCase() + axis],
    ['HEADX', (label: string, axis: string) => (label + axis).toUpperCase()],
    ['Head.Position.X (m)', (label: string, axis: string) => `${label}.Position.${axis.toUpperCase()} (m)`],
    ['JointType_Head_pos_x', (label: string, axis: string) => `JointType_${label}_pos_${axis}`],
  ])('that names columns as %s gives the joints in any order', async (_, name) => {
    const order = KINECT_V2.joints.map((__, index) => (index * 7) % 25);
    const header = order.flatMap((joint) => ['z', 'x', 'y'].map((axis) => name(KINECT_V2.joints[joint][0], axis)));
    const rows = v2.map((points) => order.flatMap((joint) => [2, 0, 1].map((axis) => points[joint][axis])));
    const { all, assumed } = await readTable(lines([header, ...rows]));
    expect(assumed.layout).toContain('kinect-v2');
    expectPoses(all, bodies);
  });

  it('may number the joints, or only its columns', async () => {
    const frames = tracked(bodies, MEDIAPIPE, SENSORS.optical).map((points) =>
      points.flatMap((point) => [...point, 0.99]),
    );
    const numbered = MEDIAPIPE.joints.flatMap((_, joint) =>
      ['x', 'y', 'z', 'v'].map((field) => `${field}${joint + 1}`),
    );
    expectPoses(
      (await readTable(lines([['class', ...numbered], ...frames.map((row) => ['squat', ...row])]))).all,
      bodies,
    );
    expectPoses(
      (await readTable(lines([['', ...numbered.keys()], ...frames.map((row, index) => [index, ...row])]))).all,
      bodies,
    );
  });

  it('may take two rows: the joints, then their axes', async () => {
    const joints = KINECT_V1.joints.toReversed().flatMap(([label]) => [label, '', '']);
    const rows = v1.map((points, index) => [index * 40, ...points.toReversed().flat()]);
    const { all } = await readTable(
      lines([['', ...joints], ['Time', ...joints.map((_, at) => 'XYZ'[at % 3])], ...rows]),
    );
    expectPoses(all, bodies);
    expect(all[1].time).toBeCloseTo(0.04);
  });

  it('may name only some joints', async () => {
    const header = ['LShoulder', 'LElbow', 'LWrist', 'RShoulder', 'RElbow', 'RWrist', 'Head', 'Tail'].flatMap((label) =>
      ['x', 'y', 'z'].map((axis) => `${label}_${axis}`),
    );
    const { all, unusedJoints } = await readTable(
      lines([header, ...v1.map((points) => [4, 5, 6, 8, 9, 10, 3, 0].flatMap((joint) => points[joint]))]),
    );
    expect(unusedJoints).toEqual(['tail']);
    expect(all[3].bodies[0].joints[JOINT.right_wrist].position[1]).toBeCloseTo(
      bodies[3].joints[JOINT.right_wrist].position[1],
      5,
    );
  });
});

describe('a row for each joint', () => {
  const azure = tracked(bodies, AZURE_KINECT, SENSORS.optical, 1000);

  it.each([
    ['names', (joint: number) => AZURE_KINECT.joints[joint][0].toUpperCase()],
    ['numbers', (joint: number) => joint],
  ])('that has the joints by their %s may leave some out', async (_, key) => {
    const rows = azure.flatMap((points, frame) =>
      points.flatMap((point, joint) =>
        frame % 4 === 1 && [0, 8, 31].includes(joint) ? [] : [[frame, key(joint), ...point]],
      ),
    );
    const { all } = await readTable(lines(rows));
    expectPoses(all, bodies);
    expect(all.map((frame) => frame.bodies[0].joints[JOINT.pelvis].confidence)).toEqual(
      bodies.map((__, frame) => Number(frame % 4 !== 1)),
    );
  });

  it('may end in a label that looks like a tracking state', async () => {
    const { all } = await readTable(lines(v1.flatMap((points, frame) => points.map((point) => [...point, frame % 3]))));
    expect(all.map((frame) => frame.bodies[0].joints[JOINT.head].confidence)).toEqual(bodies.map(() => 1));
  });

  it('may have a line with the frame number above each frame', async () => {
    const text = v1.map((points, frame) => `Frame ${frame + 1}\n${lines(points, ' ')}`).join('\n');
    const { all, warnings } = await readTable(text);
    expectPoses(all, bodies);
    expect(warnings).toEqual([]);
  });
});

describe('axes and sides', () => {
  it.each(Object.entries(SENSORS))('keep the right hand the right hand with %s axes', async (_, sensor) => {
    expectPoses(
      (await readTable(lines(tracked(bodies, KINECT_V2, sensor).map((points) => points.flat())))).all,
      bodies,
    );
  });

  it("undo NITE's misnamed sides, unless told not to", async () => {
    const order = [0, 1, 2, 6, 7, 8, 3, 4, 5, 12, 13, 14, 9, 10, 11];
    const asPublished = ([x, y, z]: Point): Point => [2.5 - x, -y, z - 1];
    const text = lines(tracked(bodies, NITE, asPublished).map((points) => order.flatMap((joint) => points[joint])));
    const { all, assumed } = await readTable(text);
    expect(assumed.sides).toBe('swapped');
    expectPoses(all, bodies);
    expect((await readTable(text, { sides: 'as-named' })).assumed.sides).toBe('as named');
  });

  it('leave a performer who lies before the camera lying', async () => {
    const lying = ([x, y, z]: Point): Point => [z - 1, x - 0.8, 2.5 - y];
    const { assumed } = await readTable(lines(tracked(bodies, KINECT_V2, lying).map((points) => points.flat())));
    expect(assumed.axes).toMatch(/^\+y up/);
  });
});
