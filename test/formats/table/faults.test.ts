import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { KINECT_V1, KINECT_V2, NITE } from '../../../src/body/layouts.js';
import { InputError } from '../../../src/errors.js';
import { scratchFolder } from '../../support/command.js';
import { expectPoses, lines, performance, readTable, SENSORS, tracked } from '../../support/tracker-files.js';

const bodies = performance();
const frames = tracked(bodies, KINECT_V1);
const header = ['Time', ...KINECT_V1.joints.flatMap(([label]) => ['X', 'Y', 'Z'].map((axis) => `${label}_${axis}`))];
const rows = frames.map((points, index) => [(index / 25).toFixed(2), ...points.flat()]);
const clean = lines([header, ...rows]);
const jointRows = lines(frames.flat(), ' ');

describe('a table as people save it', () => {
  it.each<[string, (text: string) => string | Uint8Array]>([
    ['semicolons and decimal commas', (text) => text.replaceAll(',', ';').replaceAll('.', ',')],
    ['spaces and decimal commas', (text) => text.replaceAll(',', ' ').replaceAll('.', ',')],
    ['quoted decimal commas', (text) => text.replace(/[^,\n]+/g, (cell) => `"${cell.replace('.', ',')}"`)],
    ['a byte-order mark', (text) => `\uFEFF${text}`],
    ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['a title', (text) => `Session 3, 12.05.2024, take 2\n\n${text}`],
    ['a padded title', (text) => `Session 3${','.repeat(60)}\nRoom 2${','.repeat(60)}\n${text}`],
    ["a spreadsheet's separator line", (text) => `sep=,\n${text}`],
    ['comments', (text) => `# 20 joints, 25 Hz, 1 person\n${text}# 12 frames\n`],
    ['empty rows', (text) => text.replaceAll('\n', `\n\n${','.repeat(60)}\n`)],
    ['empty columns', (text) => text.replace(/^(?=.)/gm, ',').replaceAll('\n', ',,\n')],
    ['a row of units', (text) => text.replace(/(?<=^Time.*\n)/, `s${',m'.repeat(60)}\n`)],
    ['capitals', (text) => text.toUpperCase()],
    ['typeset minus signs', (text) => text.replaceAll('-', '\u2212')],
    ['negatives in brackets', (text) => text.replace(/-([\d.]+)(?=[,\n])/g, '($1)')],
    ['trailing minus signs', (text) => text.replace(/(?<=,)-([\d.]+)(?=[,\n])/g, '$1-')],
    ['no final line end', (text) => text.trimEnd()],
  ])('gives the same frames with %s', async (_, change) => {
    for (const text of [clean, lines(rows)]) {
      const { all, warnings } = await readTable(change(text));
      expect(all).toEqual((await readTable(text)).all);
      expect(warnings).toEqual([]);
    }
  });

  it.each([
    ['de-DE', 0],
    ['de-DE', 1],
    ['en-US', 0],
  ])('may group its thousands as %s does, with up to %i decimals', async (locale, maximumFractionDigits) => {
    const format = new Intl.NumberFormat(locale, { maximumFractionDigits });
    const cells = frames.map((points) => points.flat().map((value) => format.format(value * 1000)));
    expectPoses((await readTable(lines(cells, ';'))).all, bodies, 2e-3);
  });

  it("does not take a data frame's index for the times of its joints", async () => {
    const cells = frames.flatMap((points, frame) =>
      points.map((point, joint) => [20 * frame + joint, joint, ...point]),
    );
    expect((await readTable(lines(cells))).duration).toBeCloseTo(11 / 30);
  });

  it('may have a label just before the joints of someone who stands still', async () => {
    const still = tracked([bodies[0], bodies[0]], KINECT_V2).map((points) => ['wave', ...points.flat()]);
    expect((await readTable(lines(still))).assumed.columns).toBe('positions from 2');
  });

  it('warns where the performer could be a mirror image', async () => {
    const turnedAway = tracked(bodies, KINECT_V1, ([x, y, z]) => [y, z - 1, 2.5 + x]);
    const { warnings } = await readTable(lines(turnedAway.map((points) => points.flat())));
    expect(warnings).toEqual([expect.stringContaining('mirrored')]);
  });

  it('warns where a guessed layout explains few of the columns', async () => {
    const others = Array.from({ length: 200 }, (_, index) => 1000 + index ** 2);
    const { warnings } = await readTable(lines(frames.map((points) => [...points.flat(), ...others])));
    expect(warnings).toEqual([expect.stringContaining('left over')]);
  });

  it('says so where commas both separate and mark decimals', async () => {
    await expect(readTable(clean.replaceAll('.', ','))).rejects.toThrow(/commas both/);
  });
});

describe('a damaged table', () => {
  it.each([
    ['frame', clean],
    ['joint', jointRows],
  ])('with a %s a row plays up to a cut, with a warning', async (_, text) => {
    const { all, warnings } = await readTable(text.slice(0, -150));
    expectPoses(all, bodies.slice(0, -1));
    expect(warnings).toEqual([expect.stringContaining('cut short')]);
  });

  it('names the line and column of a value that is no number', async () => {
    const damaged = rows.with(4, rows[4].with(9, '1.2.3'));
    await expect(readTable(lines([header, ...damaged]))).rejects.toThrow(
      'take.csv, line 6, column 10: "1.2.3" is not a number',
    );
  });

  it('names a line that has lost a value', async () => {
    await expect(readTable(lines(rows.with(4, rows[4].toSpliced(9, 1))))).rejects.toThrow(
      'line 5: it has 60 values where the other rows have 61',
    );
  });

  it('is not played out of step after a missing row of a joint', async () => {
    const long = tracked(performance(40), KINECT_V1).flat();
    await expect(readTable(lines(long.toSpliced(700, 1), ' '))).rejects.toThrow(/line (68|70)1: .*missing/);
  });

  it('gives a clear error or finite frames, whatever the damage', async () => {
    const edit = fc.record({
      at: fc.nat(),
      removed: fc.nat(40),
      added: fc.string({ unit: fc.constantFrom(...'0189.,;-e"\n\t xN#:'.split('')), maxLength: 8 }),
    });
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(clean, jointRows),
        fc.array(edit, { minLength: 1, maxLength: 5 }),
        fc.nat(),
        async (text, edits, cut) => {
          const damaged = edits.reduce(
            (each, { at, removed, added }) =>
              each.slice(0, at % each.length) + added + each.slice((at % each.length) + removed),
            text,
          );
          const result = await readTable(cut % 3 === 0 ? damaged.slice(0, cut % damaged.length) : damaged).catch(
            (error: unknown) => error as Error,
          );
          if (result instanceof Error) {
            expect(result).toBeInstanceOf(InputError);
            return;
          }
          expect(result.all).toHaveLength(result.frameCount);
          const numbers = result.all.flatMap(({ time, bodies: people }) => [
            time,
            ...people.flatMap(({ joints }) => joints.flatMap(({ position }) => [...position])),
          ]);
          expect(numbers.filter((number) => !Number.isFinite(number))).toEqual([]);
        },
      ),
      { numRuns: Number(process.env.RUNS ?? 100) },
    );
  });
});

describe('what is no human', () => {
  it('is refused: random numbers of any width', async () => {
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(3, 4, 11, 45, 60, 61, 75, 101, 132), fc.nat(), async (width, seed) => {
        const noise = (index: number) => ((Math.sin(seed + index * 12.9898) * 43758.5453) % 1).toFixed(4);
        const table = Array.from({ length: 100 }, (_, row) =>
          Array.from({ length: width }, (__, column) => noise(row * width + column)),
        );
        await expect(readTable(lines(table))).rejects.toThrow('not a human skeleton');
      }),
      { numRuns: 20 },
    );
  });

  it('is refused: steady bones in other proportions, even under the names of joints', async () => {
    const stretchedTrunk = frames.map((points) =>
      points.flatMap(([x, y, z], joint) => [x, joint >= 2 && joint < 12 ? y + 2 : y, z]),
    );
    await expect(readTable(lines([header.slice(1), ...stretchedTrunk]))).rejects.toThrow(
      /not a human skeleton .*too long/,
    );
  });

  it('is refused: joints in an unknown order', async () => {
    await fc.assert(
      fc.asyncProperty(fc.shuffledSubarray([...frames[0].keys()], { minLength: 20 }), async (order) => {
        fc.pre(order.filter((joint, index) => joint !== index).length > 10);
        await expect(readTable(lines(frames.map((points) => order.flatMap((joint) => points[joint]))))).rejects.toThrow(
          '--layout',
        );
      }),
      { numRuns: 30 },
    );
  });

  it('is refused: the known order with the legs first', async () => {
    const legsFirst = frames.map((points) =>
      [...points.slice(0, 4), ...points.slice(12), ...points.slice(4, 12)].flat(),
    );
    await expect(readTable(lines(legsFirst))).rejects.toThrow('--layout');
  });

  it('is refused: pixels with a depth', async () => {
    const screen = frames.map((points) =>
      points.flatMap(([x, y, z]) => [160 + (285 * x) / z, 120 - (285 * y) / z, 1000 * z]),
    );
    await expect(readTable(lines(screen))).rejects.toThrow('it holds pixels with a depth');
  });

  it('is refused: prose', async () => {
    await expect(readTable('Notes on the session.\nNothing to report.\n')).rejects.toThrow('it is not a recording');
  });
});

describe('--layout', () => {
  const layoutFile = (text: string) => {
    const path = join(scratchFolder(), 'layout.yaml');
    writeFileSync(path, text);
    return path;
  };

  it('settles a table that fits two layouts, which are named', async () => {
    const [nite, kinect] = [tracked(bodies, NITE), tracked(bodies, KINECT_V1)];
    const text = lines(bodies.map((_, index) => [...nite[index].flat(), ...kinect[index].flat()]));
    await expect(readTable(text)).rejects.toThrow(/ambiguous.*(?=.*--layout nite)(?=.*--layout kinect-v1)/);
    expectPoses((await readTable(text, { layout: 'Kinect_V1' })).all, bodies);
  });

  it('refuses a layout that does not fit, and one that does not exist', async () => {
    const text = lines(tracked(bodies, KINECT_V2).map((points) => points.flat()));
    await expect(readTable(text, { layout: 'azure-kinect' })).rejects.toThrow(/azure-kinect/);
    await expect(readTable(jointRows, { layout: 'msr-action3d' })).rejects.toThrow(/msr-action3d/);
    await expect(readTable(text, { layout: 'kinect-2' })).rejects.toThrow('Did you mean "kinect-v2"?');
  });

  it('takes a file that lists the joints, and may state the rest', async () => {
    const joints = KINECT_V2.joints
      .map(([, joint]) => joint ?? 'skip')
      .toReversed()
      .join(', ');
    const text = lines(
      tracked(bodies, KINECT_V2, SENSORS.leftHanded, 100).map((points, index) => [
        9,
        index,
        ...points.toReversed().flatMap((point) => [...point, 7]),
      ]),
    );
    expectPoses((await readTable(text, { layout: layoutFile(`version: 1\njoints: [${joints}]\n`) })).all, bodies);
    const rest =
      'columns: {first: 3, perJoint: 4, time: 2}\nunits: {length: cm, time: ms}\naxes: {forward: -z, left: x, up: y}\n';
    const { all } = await readTable(text, { layout: layoutFile(`version: 1\njoints: [${joints}]\n${rest}`) });
    expectPoses(all, bodies);
    expect(all[2].time).toBe(0.002);
  });

  it.each([
    ['version: 1\njoints:\n  - head\n  - neck\n  - left_elbo\n', /line 5: .*Did you mean "left_elbow"/],
    ['version: 1\njoints:\n  - head\n  - neck\n  - head\n', /line 5: "head" is listed twice/],
    ['version: 2\njoints: [head, neck, torso]\n', /line 1: "version" cannot be 2/],
    ['version: 1\njoints: [head, neck, torso]\naxes: {forward: x, left: -x, up: y}\n', /line 3: two directions/],
  ])('names the fault in the layout file %j', async (text, message) => {
    await expect(readTable(clean, { layout: layoutFile(text) })).rejects.toThrow(message);
  });
});
