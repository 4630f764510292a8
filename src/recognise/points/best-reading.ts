// Chooses among the ways in which a file's numbers could be a skeleton.
import { vec3 } from 'gl-matrix';
import { fitHuman, GUESS_LIMIT, NAMED_LIMIT, type HumanFit } from './human-fit.js';
import { nearestAxis } from './file-axes.js';
import type { TrackerLayout } from '../../body/layouts.js';
import { coordinatesOf, flatAxes, isAnySeen, locatorOf, pointsAt, type Points } from '../../body/points.js';
import { InputError } from '../../errors.js';
import type { Context } from './context.js';
import { pictureStretch, stretched } from './picture.js';
import { explainPoints, NotHuman } from './refusals.js';
import { changeOfUnit } from './size-watch.js';
import { lengthUnitFor } from './units.js';

export interface Reading {
  readonly layout: TrackerLayout;
  /** For messages, such as "kinect-v2 from column 2". */
  readonly description: string;
  /** Added to the cost of a reading that is unusual in itself. */
  readonly oddness?: number;
  /** Whether the file itself shows which numbers make a joint. */
  readonly isCounted?: boolean;
  /** Where in the file a joint of the layout comes from. */
  sourceOf(joint: number): string;
  /** At most this many people, from frames spread over the start of the file. */
  sample(count: number): readonly Points[];
}

/** Added to the misfit of a figure whose size is no human's in any usual unit. */
const NO_UNIT = 0.09;
const SEMIFINALISTS = 60;
const FINALISTS = 6;
/** A reading explains a refusal only if it is no odder than this, as when it leaves a few columns over. */
const PLAIN = 0.008;
const LIMB_JOINTS = [
  'left_shoulder',
  'right_elbow',
  'left_wrist',
  'right_wrist',
  'left_hip',
  'right_knee',
  'head',
] as const;

/** Read one column off, a confidence or a time stands in for an axis, and the flat figure can pass for a human. */
function hasFalseAxis(points: Points): boolean {
  if (flatAxes(points) > 0) return true;
  return [0, 1, 2].some((axis) => {
    const values = coordinatesOf(points, axis);
    const couldBeConfidence = values.every((value) => (value >= 0 && value <= 1) || value === 2 || value === 3);
    return couldBeConfidence && values.filter((value) => value >= 0.9).length > values.length / 2;
  });
}

/** Whether several coordinates count up in whole numbers that stand still while most move, as joints' numbers do. */
function takesLabels(sample: readonly Points[]): boolean {
  const still = sample[0].filter((value, at) => at % 4 < 3 && sample.every((points) => points[at] === value));
  const labels = new Set(still.filter((value) => Number.isInteger(value) && value > 0 && value < 100));
  return (
    sample.length > 2 &&
    [...labels].filter((label) => labels.has(label + 1)).length > 2 &&
    still.length < sample[0].length / 3
  );
}

/** Few files have x up, but any with y up seems to when it is read one column late. */
function liesAlongX(layout: TrackerLayout, points: Points): boolean {
  const locate = locatorOf(layout);
  const [hips, shoulders] = [locate(points, 'hips'), locate(points, 'shoulders')];
  return (
    hips !== undefined && shoulders !== undefined && nearestAxis(vec3.subtract(hips, shoulders, hips)).endsWith('x')
  );
}

/** Readings are accepted by their misfit, and ranked by their cost. */
function judge(reading: Reading, count: number): HumanFit & { cost: number } {
  const sample = reading.sample(count).filter(isAnySeen);
  const stretch = pictureStretch(reading.layout, sample, { flattened: true });
  const fit = fitHuman(reading.layout, stretch ? sample.map((points) => stretched(points, stretch)) : sample);
  if (fit.misfit > NAMED_LIMIT) return { ...fit, cost: fit.misfit };
  if (flatAxes(sample[0]) > 1) return { ...fit, misfit: 1, cost: 1, fault: 'its joints lie on one line' };
  if (!reading.isCounted && takesLabels(sample))
    return { ...fit, misfit: 1, cost: 1, fault: 'some of its positions are labels' };
  // Read at the wrong stride, depths land on every axis and make a giant whose bones are all alike.
  const misfit = fit.misfit + (stretch || reading.isCounted || lengthUnitFor(fit.size) ? 0 : NO_UNIT);
  const suspicion = hasFalseAxis(sample[0]) ? GUESS_LIMIT : liesAlongX(reading.layout, sample[0]) ? GUESS_LIMIT / 2 : 0;
  return { ...fit, misfit, cost: misfit + (reading.oddness ?? 0) + suspicion };
}

function limbSources(reading: Reading): string {
  return LIMB_JOINTS.map((joint) => pointsAt(reading.layout, joint))
    .map((pair) => pair && reading.sourceOf(pair[0]))
    .join();
}

/** Programs that follow only the limbs may leave the head and face at a default, or weigh them down. */
function withoutHead<Kind extends Reading>(reading: Kind): Kind {
  const joints = reading.layout.joints.map((row): typeof row =>
    /head|nose|eye|ear/i.test(row[0]) && !/arm/i.test(row[0]) ? [`misplaced ${row[0]}`] : row,
  );
  return { ...reading, layout: { ...reading.layout, joints } };
}

function opensAs(layout: TrackerLayout, readings: readonly Reading[]): boolean {
  try {
    const own = readings.filter((reading) => reading.layout.name === layout.name);
    return Boolean(bestReading(own, layout, '', { file: '', warn: () => {} }));
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** The reading that makes a human. `known` is the layout that the file or the user names; `found` says what it holds. */
export function bestReading<Kind extends Reading>(
  readings: readonly Kind[],
  known: TrackerLayout | undefined,
  found: string,
  { file, warn }: Pick<Context, 'file' | 'warn'>,
): Kind {
  const rank = (some: readonly Kind[], count: number): (ReturnType<typeof judge> & { reading: Kind })[] =>
    some.map((reading) => ({ ...judge(reading, count), reading })).sort((a, b) => a.cost - b.cost || 0);
  const shortlist = (some: readonly Kind[], count: number, kept: number): readonly Kind[] =>
    some.length <= kept
      ? some
      : rank(some, count)
          .slice(0, kept)
          .map(({ reading }) => reading);
  const ranked = rank(shortlist(shortlist(readings, 1, SEMIFINALISTS), 3, FINALISTS), 32);
  const human = ranked.filter(({ misfit }) => misfit <= (known ? NAMED_LIMIT : GUESS_LIMIT));
  const best = human.at(0) ?? ranked.at(0);
  if (!best || human.length === 0) {
    // Half in one unit and half in another, a human has no usual size.
    const sample = best?.reading.sample(32) ?? [];
    const mixed = best && changeOfUnit(best.reading.layout, [sample.slice(0, 8), sample.slice(-8)], { file });
    if (mixed) throw mixed;
    const headless = best?.reading.isCounted ? withoutHead(best.reading) : undefined;
    if (headless && judge(headless, 32).misfit <= GUESS_LIMIT) {
      warn(`read as ${headless.description}, its head is out of place, and was left out`);
      return headless;
    }
    for (const reading of readings.filter(({ oddness = 0, isCounted }) => isCounted || oddness <= PLAIN)) {
      const explained = explainPoints(file, reading.layout, reading.sample(4).filter(isAnySeen));
      if (explained) throw explained;
    }
    const opens = !known && best && best.misfit <= NAMED_LIMIT && opensAs(best.reading.layout, readings);
    const nearest = opens ? `--layout ${best.reading.layout.name} opens it, though ${best.fault}. Otherwise, if` : 'If';
    throw new NotHuman({
      file,
      cause: `${found}, which are not a human skeleton ${known ? `as ${known.name}${best ? ` (${best.fault})` : ''}` : 'in any known layout'}`,
      remedy: `${nearest} it holds a person's joint positions in 3D, list the joints in a layout file for --layout (see docs/recordings.md).`,
    });
  }
  const close = human.filter(({ cost }) => cost <= best.cost + 0.2 * best.misfit + 0.004);
  if (close.some(({ reading }) => limbSources(reading) !== limbSources(best.reading))) {
    const names = [...new Set(close.map(({ reading }) => reading.layout.name))];
    throw new NotHuman({
      file,
      cause: `its layout is ambiguous: it fits ${close.map(({ reading }) => reading.description).join(' and ')} alike`,
      remedy:
        names.length > 1
          ? `Choose with ${names.map((name) => `--layout ${name}`).join(' or ')}.`
          : 'Give --layout a layout file that names its columns (see docs/recordings.md).',
    });
  }
  if (best.misfit > GUESS_LIMIT) warn(`read as ${best.reading.description}, ${best.fault}; check the layout`);
  return best.reading;
}
