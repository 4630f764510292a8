// The ways in which a table's columns could be joints.
import { layoutOfLabels } from '../../body/joint-labels.js';
import { CAD_60, LAYOUTS, layoutsWith, type TrackerLayout } from '../../body/layouts.js';
import { pointsOf, type Points } from '../../body/points.js';
import { spread } from '../../math/lists.js';
import { clamp } from '../../math/scalars.js';
import type { Reading } from '../../recognise/points/best-reading.js';
import type { LayoutChoice } from '../../recognise/points/context.js';
import { isMissing, numberIn } from './cells.js';
import { columnNames, layoutInRows, listedLayout, namedColumns, type JointColumns } from './header.js';
import { findGathering, Gatherer, type Gathering } from './joint-rows.js';
import type { Row, Table } from './rows.js';
import { WIDEST_JOINT_ROW } from './shape.js';

export interface TableReading extends Reading {
  /** Columns of the wide rows. */
  readonly joints: readonly JointColumns[];
  /** The columns from one joint to the next, where they were guessed. */
  readonly stride?: number;
  readonly gathering?: Gathering;
  /** The start of the table, with a row for each person and frame. */
  readonly opening: readonly Row[];
  /** `shift` is the columns that come before a person because of other people in the row. */
  sample(count: number, shift?: number): readonly Points[];
}

/** Columns beside the joints, at the nearer end of a row, and columns that one joint may take. */
const MOST_SPARE = 14;
const WIDEST_JOINT = 16;
/** The oddness of a reading that takes a label or a date for a coordinate. */
const TEXT_AS_POSITION = 0.1;

export const positionOf = ([x, y, z]: JointColumns): number[] => [x, y, z];

const range = (from: number, to: number): number[] =>
  Array.from({ length: Math.max(0, to - from + 1) }, (_, index) => from + index);

function regular(layout: TrackerLayout, first: number, stride: number, axisStride = 1): JointColumns[] {
  return layout.joints.map((_, joint) => first + joint * stride).map((x) => [x, x + axisStride, x + 2 * axisStride]);
}

type Make = (
  layout: TrackerLayout,
  joints: readonly JointColumns[],
  more?: { stride?: number; oddness?: number; isCounted?: boolean },
) => TableReading;

function readingsOver(table: Table, opening: readonly Row[], gathering?: Gathering): Make {
  const parsed = new Map<Row, number[]>();
  const numbersOf = (row: Row): number[] => {
    const numbers = parsed.get(row) ?? row.cells.map((cell) => numberIn(cell, table.dialect.decimalComma));
    parsed.set(row, numbers);
    return numbers;
  };
  const isFilled = ({ cells }: Row): boolean => {
    let count = 0;
    return cells.some((cell) => /[1-9].|.[1-9]/.test(cell) && ++count > cells.length / 8);
  };
  const filled = spread(opening.filter(isFilled), 64);
  const tracked = filled.length > 0 ? filled : opening.slice(0, 1);
  const isText = (column: number): boolean =>
    tracked.length > 0 && Number.isNaN(numbersOf(tracked[0])[column]) && !isMissing(tracked[0].cells[column] ?? '');
  return (layout, joints, more) => ({
    layout,
    joints,
    gathering,
    opening,
    ...more,
    oddness: (more?.oddness ?? 0) + (joints.some((joint) => positionOf(joint).some(isText)) ? TEXT_AS_POSITION : 0),
    description: `${layout.name} from column ${(joints[0][0] % table.width) + 1}`,
    // A second person further along the row is no rival to the first.
    sourceOf: (joint) =>
      `${gathering?.count} ${positionOf(joints[joint])
        .map((column) => column % (joints.length * (more?.stride ?? Infinity)))
        .join()}`,
    sample: (count, shift = 0) =>
      spread(tracked, count)
        .map(numbersOf)
        .map((numbers) =>
          pointsOf(layout, (joint, axis) => (axis < 3 ? numbers[(joints[joint][axis] as number) + shift] : 1)),
        ),
  });
}

function frameRowReadings(make: Make, layout: TrackerLayout, width: number, { columns }: LayoutChoice): TableReading[] {
  const count = layout.joints.length;
  const readings = (columns?.perJoint ? [columns.perJoint] : range(3, WIDEST_JOINT)).flatMap((stride) => {
    const spare = width - (count - 1) * stride - 3;
    const firsts = range(0, spare).filter((first) =>
      columns?.first ? first === columns.first - 1 : Math.min(first, spare - first) <= MOST_SPARE,
    );
    // Of two readings that fit alike, such as Kinect v2 and its first 20 joints, the one that explains more wins.
    const oddness = 0.001 * clamp(width - count * stride, 0, 20);
    return firsts.map((first) => make(layout, regular(layout, first, stride), { stride, oddness }));
  });
  if (columns) return readings;
  // All the x, then all the y, then all the z, as a reshaped matrix has them.
  if (width - 3 * count <= 3)
    readings.push(...range(0, width - 3 * count).map((first) => make(layout, regular(layout, first, 1, count))));
  if (layout === CAD_60 && (width === 171 || width === 172)) {
    // Eleven joints have a rotation matrix and its confidence before their position; the last four do not.
    const xs = range(0, 14).map((joint) => (joint < 11 ? 11 + 14 * joint : 155 + 4 * (joint - 11)));
    const joints = xs.map((x): JointColumns => [x, x + 1, x + 2, x + 3]);
    readings.push(make(layout, joints));
  }
  return readings;
}

function jointRowReadings(table: Table, choice: LayoutChoice): { readings: TableReading[]; known?: TrackerLayout } {
  const { width } = table;
  const keyed = findGathering(table);
  const known = choice.layout ?? (keyed?.key && layoutOfLabels(keyed.key.labels));
  const header = [...namedColumns(columnNames(table)).values()].at(0);
  const makers = new Map<number, Make>();
  const layouts = known ? [known] : LAYOUTS;
  const readings = (keyed ? layoutsWith(keyed.count, layouts) : layouts).flatMap((layout) => {
    const count = layout.joints.length;
    const gathering = keyed ?? { count };
    if (!makers.has(count)) {
      const gatherer = new Gatherer(table, gathering, table.skipped);
      makers.set(count, readingsOver(table, [...gatherer.add(table.opening), ...gatherer.finish(() => {})], gathering));
    }
    const make = makers.get(count) as Make;
    if (header && !choice.columns?.first) {
      const [x, y, z, confidence] = header;
      const joints = layout.joints
        .map((_, joint) => (joint + 1) * width)
        .map((at): JointColumns => [at + x, at + y, at + z, confidence === undefined ? undefined : at + confidence]);
      return [make(layout, joints, { isCounted: keyed !== undefined })];
    }
    const firsts = range(0, width - 3).filter((first) => first + 1 === (choice.columns?.first ?? first + 1));
    // Rows that are left over tell against a layout, which matters when there are only a frame or two.
    const oddness = keyed ? 0 : (0.1 * ((table.skipped + table.opening.length) % count)) / table.opening.length;
    return firsts.map((first) => make(layout, regular(layout, width + first, width), { stride: width, oddness }));
  });
  return { readings, known };
}

/** `known` is the layout that the file or the user names. */
export function readingsOf(table: Table, choice: LayoutChoice): { readings: TableReading[]; known?: TrackerLayout } {
  const header = namedColumns(columnNames(table));
  const fitsOneRow = choice.layout !== undefined && table.width >= 3 * choice.layout.joints.length;
  if (table.width <= WIDEST_JOINT_ROW && header.size < 4 && !fitsOneRow) return jointRowReadings(table, choice);

  const make = readingsOver(table, table.opening);
  const known = choice.layout ?? layoutOfLabels([...header.keys()]) ?? listedLayout(table) ?? layoutInRows(table);
  const layouts = known ? [known] : LAYOUTS;
  const headed = choice.columns?.first ? [] : layoutsWith(header.size, layouts);
  const readings =
    headed.length > 0
      ? headed.map((layout) => make(layout, [...header.values()], { isCounted: true }))
      : layouts.flatMap((layout) => frameRowReadings(make, layout, table.width, choice));
  return { readings, known };
}
