// The columns beside the positions: confidence, time and the person's id.
import { spread } from '../../math/lists.js';
import { confidenceScale } from '../../recognise/points/confidence.js';
import type { LayoutChoice } from '../../recognise/points/context.js';
import { clockNamed, findStamps, stampsIn, type Column, type Stamps } from '../../recognise/points/stamps.js';
import { numberIn, stateIn } from './cells.js';
import { columnNames, isPersonColumn } from './header.js';
import type { TableReading } from './readings.js';
import type { Row, Table } from './rows.js';

/** That a depth camera follows. */
const MOST_PEOPLE = 6;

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
  const stated = confidenceScale(layout, valuesIn(named).flat(), { isNamed: true });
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

export interface FrameColumns {
  readonly stamps?: Stamps<Row>;
  readonly time?: number;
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
  const columnAt = (column: number): Column<Row> => ({
    name: names[column] ?? '',
    mayBeUnnamed: (!/\p{L}/u.test(names[column] ?? '') || column < 2) && !isOfJoint(column) && !countsRows(column),
    valueIn({ cells }) {
      const number = numberIn(cells[column], table.dialect.decimalComma);
      return Number.isNaN(number) ? cells[column] : number;
    },
  });
  const given = (choice.columns?.time ?? Infinity) - 1;
  const candidates = given < table.width ? [given] : ends;
  const columns = candidates.map(columnAt);
  const stamps = given < table.width ? stampsIn(rows, columns[0]) : findStamps(rows, columns);
  const times = rows.map((row) => stamps?.of(row) ?? NaN);

  /** Without a name, a person's id is a column of few values that tells apart the rows of one frame. */
  const tellsApart = (column: number): boolean => {
    const repeats = [...rows.keys()].filter((index) => times[index] === times[index - 1]);
    const differs = repeats.every((index) => rows[index].cells[column] !== rows[index - 1].cells[column]);
    return repeats.length > 2 && differs && new Set(rows.map(({ cells }) => cells[column])).size <= MOST_PEOPLE;
  };
  const person = spare.find((column) => isPersonColumn(names[column] ?? '')) ?? ends.find(tellsApart);
  return { stamps, time: stamps && candidates[columns.indexOf(stamps.column)], person };
}
