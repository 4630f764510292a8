// Tables with a row for each joint: their rows are gathered into one wide row for each person and frame.
import { isJointLabel } from '../../body/joint-labels.js';
import { InputError } from '../../errors.js';
import type { Warn } from '../../recognise/points/context.js';
import type { Row, Table } from './rows.js';

/** How rows make up a person: by a column that names or numbers the joint, or else `count` rows at a time. */
export interface Gathering {
  readonly count: number;
  readonly key?: { readonly column: number; readonly labels: readonly string[] };
  /** The columns whose values hold for all of a person's rows, such as the frame number. */
  readonly shared?: readonly number[];
}

function keyLabels(values: readonly string[]): string[] | undefined {
  const labels = [...new Set(values)];
  if (labels.length < 6 || labels.length > 200) return undefined;
  if (labels.filter(isJointLabel).length >= 4) return labels;
  if (!labels.every((label) => /^\d{1,3}$/.test(label))) return undefined;
  const numbers = values.map(Number);
  const steps = numbers.filter((number, index) => Math.abs(number - numbers[index - 1]) === 1).length;
  const first = Math.min(1, ...labels.map(Number));
  const count = Math.max(...labels.map(Number)) - first + 1;
  return steps < 0.6 * values.length || count > 200
    ? undefined
    : Array.from({ length: count }, (_, index) => String(first + index));
}

/** Finds the column that says which joint a row is. Names are preferred to numbers. */
export function findGathering({ opening, width }: Table): Gathering | undefined {
  const columns = Array.from({ length: width }, (_, column) => column);
  const keys = columns.flatMap((column) => {
    if (/\d[.,]\d/.test(opening[0].cells[column])) return [];
    const labels = keyLabels(opening.map(({ cells }) => cells[column].toLowerCase()));
    // A column that only counts the rows never comes round again.
    return labels && (labels.length < opening.length || labels.some(isJointLabel)) ? [{ column, labels }] : [];
  });
  const key = keys.find(({ labels }) => labels.some(isJointLabel)) ?? keys.at(0);
  if (!key) return undefined;
  const changes = (column: number): number =>
    opening.filter(({ cells }, index) => index > 0 && cells[column] !== opening[index - 1].cells[column]).length;
  const returns = Math.max(
    ...key.labels.map((label) => opening.filter(({ cells }) => cells[key.column].toLowerCase() === label).length),
  );
  // Such a column changes about once for each person.
  const holds = (column: number): boolean => Math.abs(changes(column) - returns + 1) <= 0.15 * returns;
  return { count: key.labels.length, key, shared: columns.filter(holds) };
}

/** Each wide row is the person's first row, followed by each joint's row in the layout's order. */
export class Gatherer {
  private readonly slots: ReadonlyMap<string, number>;
  private current: { line: number; cells: string[] } | undefined;
  private readonly filled = new Set<number>();
  private fewest = Infinity;

  /** `position` is the number of rows that come before the first one given. */
  constructor(
    private readonly table: Table,
    private readonly gathering: Gathering,
    private position = 0,
  ) {
    this.slots = new Map(gathering.key?.labels.map((label, slot) => [label, slot]));
  }

  /** Returns the rows that are complete. */
  add(rows: readonly Row[]): Row[] {
    const { count, key, shared = [] } = this.gathering;
    const { width } = this.table;
    const done: Row[] = [];
    for (const { line, cells } of rows) {
      const slot = key ? this.slotOf(cells[key.column], line) : this.position++ % count;
      const { current } = this;
      if (
        current &&
        (key ? this.filled.has(slot) || shared.some((column) => cells[column] !== current.cells[column]) : slot === 0)
      ) {
        done.push(current);
        this.fewest = Math.min(this.fewest, this.filled.size);
        this.current = undefined;
        this.filled.clear();
      }
      this.current ??= { line, cells: [...cells, ...new Array<string>(count * width).fill('')] };
      for (let column = 0; column < width; column++) this.current.cells[(slot + 1) * width + column] = cells[column];
      this.filled.add(slot);
    }
    return done;
  }

  finish(warn: Warn): Row[] {
    if (!this.current) return [];
    if (this.filled.size >= Math.min(this.fewest, this.gathering.count)) return [this.current];
    warn(`it is cut short in the frame that starts in line ${this.current.line}, and plays up to there`);
    return [];
  }

  private slotOf(label: string, line: number): number {
    const slot = this.slots.get(label.toLowerCase());
    if (slot !== undefined) return slot;
    const cause = `the joint "${label.slice(0, 60)}" is not among those at the start of the file`;
    throw new InputError({
      file: this.table.name,
      place: `line ${line}`,
      cause,
      remedy: 'Correct or remove that line.',
    });
  }
}
