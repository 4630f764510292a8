import { isAnySeen, pointsOf, type Points } from '../../body/points.js';
import { InputError } from '../../errors.js';
import { bestReading } from '../../recognise/points/best-reading.js';
import { warnOfStillClock } from '../../recognise/points/stamps.js';
import type { Context, Warn } from '../../recognise/points/context.js';
import { fitHuman, isHuman } from '../../recognise/points/human-fit.js';
import { peopleIn, type Person } from '../../recognise/points/people.js';
import { framesOfRows, type FrameSource, type StampedFrame } from '../../recognise/points/recording.js';
import { isMissing, numberIn, stateIn } from './cells.js';
import { columnNames } from './header.js';
import { Gatherer, type Gathering } from './joint-rows.js';
import { positionOf, readingsOf, type TableReading } from './readings.js';
import type { Row, Table } from './rows.js';
import { findConfidences, findFrameColumns, type Confidences } from './side-columns.js';

/** A last frame whose performer is this many times as large as before is a spreadsheet's total. */
const LEAST_SUM = 4;

/** Reads one person from a wide row. `shift` is the columns that come before them because of other people. */
function pointReader(
  table: Table,
  { layout, joints, gathering }: TableReading,
  confidences?: Confidences,
): (row: Row, shift: number) => Points {
  const { decimalComma } = table.dialect;
  const coordinate = ({ line, cells }: Row, column: number): number => {
    const value = numberIn(cells[column], decimalComma);
    if (!Number.isNaN(value) || isMissing(cells[column])) return value;
    throw new InputError({
      file: table.name,
      place: `${gathering ? 'the frame from ' : ''}line ${line}, column ${(column % table.width) + 1}`,
      cause: `"${cells[column].slice(0, 40)}" is not a number`,
      remedy: 'Correct it, or leave it empty if the joint was not seen.',
    });
  };
  return (row, shift) =>
    pointsOf(layout, (joint, axis) => {
      const column = (axis < 3 ? joints[joint][axis] : confidences?.columns[joint]) ?? NaN;
      if (axis < 3) return coordinate(row, column + shift);
      return confidences?.scale(stateIn(row.cells[column + shift] ?? '', decimalComma)) ?? 1;
    });
}

/** Some data sets put a second person after the first in each row, with zeros while there is none. */
function shiftsOfPeople(table: Table, reading: TableReading): number[] {
  const { layout, joints, stride, gathering } = reading;
  if (!stride || gathering) return [0];
  const shifts: number[] = [];
  const block = stride * joints.length;
  const last = joints[joints.length - 1][2];
  for (let shift = -block * Math.floor(joints[0][0] / block); last + shift < table.width; shift += block) {
    const sample = reading.sample(16, shift).filter(isAnySeen);
    if (shift === 0 || sample.length === 0 || isHuman(layout, sample)) shifts.push(shift);
  }
  return shifts;
}

/** Rows that are only counted into frames, and do not come out even, were either cut or have lost one on the way. */
async function refuseOutOfStep(table: Table, reading: TableReading, gathering: Gathering): Promise<void> {
  const gatherer = new Gatherer(table, gathering);
  const pointsIn = pointReader(table, reading);
  let firstBad: Row | undefined;
  for await (const rows of table.rows(() => {})) {
    for (const row of gatherer.add(rows)) {
      const points = pointsIn(row, 0);
      if (isAnySeen(points)) firstBad = isHuman(reading.layout, [points]) ? undefined : (firstBad ?? row);
    }
  }
  if (!firstBad) return;
  throw new InputError({
    file: table.name,
    place: `line ${firstBad.line}`,
    cause: `from about here on the joints are out of step, as if a row were missing or one too many`,
    remedy: `Give every frame its ${gathering.count} rows.`,
  });
}

async function* gatheredRows(
  table: Table,
  reading: TableReading,
  gathering: Gathering,
  warn: Warn,
  from?: number,
): AsyncGenerator<readonly Row[]> {
  const gatherer = new Gatherer(table, gathering);
  for await (const rows of table.rows(warn, from)) yield gatherer.add(rows);
  const last = gatherer.finish(warn);
  if (last.length === 0 && !gathering.key) await refuseOutOfStep(table, reading, gathering);
  yield last;
}

export function tableFrames(table: Table, context: Context): FrameSource<Person> {
  const { readings, known } = readingsOf(table, context.choice);
  const reading = bestReading(readings, known, `its rows have ${table.numeric} numbers`, context);
  const confidences = findConfidences(table, reading);
  const shifts = shiftsOfPeople(table, reading);
  const own = [
    ...reading.joints.flatMap(positionOf),
    ...(confidences?.columns ?? []).filter((column) => column !== undefined),
  ];
  const used = new Set(shifts.flatMap((shift) => own.map((column) => column + shift)));
  const { stamps, time, person } = findFrameColumns(table, reading, used, context.choice);
  const unit = context.choice.units?.time ?? stamps?.unit;
  if (reading.opening.length > 1) warnOfStillClock(columnNames(table), stamps, context);
  // Among enough columns of other numbers, some make a human by chance.
  if (
    !known &&
    !reading.gathering &&
    table.numeric > 3 * shifts.length * (reading.stride ?? Infinity) * reading.joints.length
  )
    context.warn(`read as ${reading.description}, most of its columns are left over; check the layout`);
  const pointsIn = pointReader(table, reading, confidences);
  const columnOf = (column: number): number => (column % table.width) + 1;
  const found = [
    `positions from ${columnOf(own[0] + shifts[0])}`,
    ...(confidences
      ? [`confidence from ${columnOf(confidences.columns.find((column) => column !== undefined) ?? 0)}`]
      : []),
    ...(time === undefined ? [] : [`time in ${columnOf(time)}`]),
    ...(person === undefined ? [] : [`person in ${columnOf(person)}`]),
  ];
  const frameIn = (row: Row): StampedFrame<Person> & { id: string } => {
    const id = person === undefined ? '1' : row.cells[person];
    const people = shifts.map((shift, place) => ({
      id: place === 0 ? id : String(place + 1),
      points: pointsIn(row, shift),
    }));
    return {
      stamp: stamps?.of(row) ?? NaN,
      mark: row.line,
      id,
      people: people.filter(({ points }) => isAnySeen(points)),
    };
  };
  async function* peopleByRow(warn: Warn, mark?: number): AsyncGenerator<ReturnType<typeof frameIn>[]> {
    const { gathering } = reading;
    const batches = gathering ? gatheredRows(table, reading, gathering, warn, mark) : table.rows(warn, mark);
    // The last row is held back, in case it is a sum with no label.
    let last: Row[] = [];
    for await (const rows of batches) {
      const all = [...last.slice(-1), ...rows];
      last = [...last, ...rows].slice(-2);
      yield all.slice(0, -1).map(frameIn);
    }
    const [before, size] = last.map((row) => fitHuman(reading.layout, [pointsIn(row, 0)]).size);
    const held = last.slice(-1);
    const isSum = size > LEAST_SUM * before;
    if (isSum) warn(`line ${held[0].line} seems to be the sum of the others, and was passed over`);
    else yield held.map(frameIn);
  }
  return {
    format: `table, a ${reading.gathering ? 'joint' : 'frame'} a row`,
    times: { unit, name: stamps?.column.name },
    ...peopleIn(reading.layout, context, { columns: found.join(', ') }),
    read: (warn, mark) => framesOfRows(peopleByRow(warn, mark), stamps !== undefined),
  };
}
