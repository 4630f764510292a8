// The columns beside the positions: confidence, time and the person's id.
import { spread } from '../../math/lists.js';
import { clockNamed, guessTimeUnit, parseClockText, risesOf } from '../../recognise/points/clock.js';
import { confidenceScale } from '../../recognise/points/confidence.js';
import type { LayoutChoice } from '../../recognise/points/context.js';
import type { TimeUnit } from '../../recognise/points/units.js';
import { numberIn, stateIn } from './cells.js';
import { columnNames, isPersonColumn } from './header.js';
import type { TableReading } from './readings.js';
import type { Table } from './rows.js';

export interface Confidences {
  /** For each joint. */
  readonly columns: readonly (number | undefined)[];
  readonly scale: (value: number) => number;
}

export function findConfidences(
  table: Table,
  { layout, joints, stride = 3, opening, gathering }: TableReading,
): Confidences | undefined {
  const rows = spread(opening, 16);
  const valuesIn = (columns: Confidences['columns']): number[][] =>
    rows.map(({ cells }) => columns.map((column) => stateIn(cells[column ?? -1] ?? '', table.dialect.decimalComma)));
  const named = joints.map((joint) => joint[3]);
  const stated = confidenceScale(layout, valuesIn(named).flat());
  if (stated) return { columns: named, scale: stated };

  const following = gathering ? table.width - (joints[0][0] % table.width) : stride;
  const offsets =
    stride > 3 ? [3, -1, following - 1, 7].filter((offset) => offset < following && (offset < 0 || offset > 2)) : [];
  for (const offset of offsets) {
    const columns = joints.map(([x]) => x + offset);
    const values = valuesIn(columns);
    // A part of a quaternion also lies between 0 and 1, and a frame's label can look like a state.
    const mayBeRotation = following >= 7 && values.flat().some((value) => value % 1 > 0);
    const mayBeLabel = gathering && values.every((row) => new Set(row.filter(Number.isFinite)).size <= 1);
    const scale = mayBeRotation || mayBeLabel ? undefined : confidenceScale(layout, values.flat());
    if (scale) return { columns, scale };
  }
  return undefined;
}

export function stampIn(cell: string, decimalComma: boolean): number {
  return cell.includes(':') ? parseClockText(cell) : numberIn(cell, decimalComma);
}

export interface FrameColumns {
  readonly time?: number;
  readonly timeUnit?: TimeUnit | 'time';
  readonly person?: number;
}

/** `used` is the columns that hold positions and confidences. */
export function findFrameColumns(
  table: Table,
  { opening, gathering, joints, stride = 3 }: TableReading,
  used: ReadonlySet<number>,
  choice: LayoutChoice,
): FrameColumns {
  const names = columnNames(table);
  const rows = opening.slice(0, 200);
  const taken = (column: number): boolean =>
    used.has(gathering ? column + table.width : column) || column === gathering?.key?.column;
  const spare = Array.from({ length: table.width }, (_, column) => column).filter((column) => !taken(column));
  const ends = spare.filter((column) => column < 8 || column >= table.width - 4 || clockNamed(names[column] ?? ''));
  // An orientation can rise by chance.
  const first = joints[0][0];
  const isOfJoint = (column: number): boolean =>
    gathering
      ? column > first - table.width && rows[0].cells[table.width + column] !== rows[0].cells[2 * table.width + column]
      : column > first && column < first + stride * joints.length;
  /** A data frame's index counts the rows of joints, and rises as steadily as a time. */
  const countsRows = (column: number): boolean =>
    gathering !== undefined &&
    rows.every(({ cells }) => Number(cells[2 * table.width + column]) - Number(cells[table.width + column]) === 1);
  const clocks = ends.flatMap((column) => {
    const stamps = rows.map(({ cells }) => stampIn(cells[column], table.dialect.decimalComma));
    const named = rows[0].cells[column].includes(':') ? 's' : clockNamed(names[column] ?? '');
    const rises = risesOf(stamps).length;
    const falls = risesOf(stamps.toReversed()).length;
    const unnamed = !/\p{L}/u.test(names[column] ?? '') || column < 2;
    const rising = rises > 0.15 * (rows.length - 1) && falls <= 0.05 * rises + Number(named !== undefined || rises > 8);
    if (!rising || !(named ?? (unnamed && !isOfJoint(column) && !countsRows(column)))) return [];
    const isFrames = (named ?? guessTimeUnit(stamps, true)) === 'frames';
    return [{ column, stamps, named, rank: Number(isFrames) * 2 + Number(!named) + (1 - rises / rows.length) / 2 }];
  });
  const clock = clocks.toSorted((a, b) => a.rank - b.rank).at(0);

  /** Without a name, a person's id is a column of few values that tells apart the rows of one frame. */
  const tellsApart = (column: number): boolean => {
    const repeats = rows.flatMap((_, index) =>
      index > 0 && clock?.stamps[index] === clock?.stamps[index - 1] ? [index] : [],
    );
    const differs = repeats.every((index) => rows[index].cells[column] !== rows[index - 1].cells[column]);
    return (
      clock !== undefined && repeats.length > 2 && differs && new Set(rows.map(({ cells }) => cells[column])).size <= 6
    );
  };
  const person = spare.find((column) => isPersonColumn(names[column] ?? '')) ?? ends.find(tellsApart);
  const given = choice.columns?.time;
  if (given && given <= table.width) return { time: given - 1, timeUnit: choice.units?.time, person };
  return { time: clock?.column, timeUnit: choice.units?.time ?? clock?.named, person };
}
