// The report of a data set: a CSV with a row for each clip.
import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { messageOf } from '../../errors.js';
import { asText, csvField } from '../../formats/joint-states/csv.js';
import { makeFolderFor, writeWholeFile } from '../../formats/output-file.js';
import type { Clip } from '../data-set/map-all.js';
import { FIGURES } from './figures.js';

const COLUMNS = ['input', 'output', 'frames', 'seconds', ...FIGURES, 'worst_moment', 'error'] as const;
const HEADER = COLUMNS.join(',');
/** As written, so a name that a spreadsheet would run has its apostrophe. */
type Row = Partial<Record<(typeof COLUMNS)[number], string>>;

const WORST_SHOWN = 5;

function rowOf({ input, outputs: [output], report, error }: Clip): Row {
  if (!report) return { input: asText(input), error: asText(messageOf(error)) };
  const figures = Object.entries(report.figures).map(([name, value]): [string, string] => [name, value.toFixed(2)]);
  const [worst] = report.moments
    .filter(({ kind }) => kind !== 'limits')
    .toSorted((a, b) => b.end - b.start - (a.end - a.start));
  return {
    input: asText(input),
    output: asText(output),
    frames: String(report.frames),
    seconds: report.seconds.toFixed(3),
    ...Object.fromEntries(figures),
    worst_moment: worst && `${worst.start.toFixed(1)} to ${worst.end.toFixed(1)} s: ${worst.text}`,
  };
}

/** The rows of an earlier report; undefined if there is no such file, or it is something else. */
export function readRows(file: string): Row[] | undefined {
  try {
    const text = new TextDecoder().decode(readFileSync(file));
    return text.startsWith(HEADER) ? parse<Row>(text, { columns: true, skipRecordsWithError: true }) : undefined;
  } catch {
    return undefined;
  }
}

export class ReportTable {
  /** By input, in the inputs' order. Until a clip is done again, its earlier row stands. */
  private readonly rows: Map<string, Row | undefined>;

  constructor(
    private readonly file: string,
    inputs: readonly string[],
    earlier: readonly Row[],
  ) {
    const before = new Map(earlier.map((row) => [row.input, row]));
    this.rows = new Map(inputs.map((input) => [input, before.get(asText(input))]));
  }

  hasFigures(input: string): boolean {
    return Boolean(this.rows.get(input)?.frames);
  }

  add(clip: Clip): void {
    if (clip.status !== 'kept') this.rows.set(clip.input, clip.status === 'stray' ? undefined : rowOf(clip));
  }

  save(): Promise<void> {
    const lines = this.filled().map((row) => COLUMNS.map((column) => csvField(row[column] ?? '')).join(','));
    makeFolderFor(this.file);
    return writeWholeFile(this.file, (sink) => sink.write([HEADER, ...lines, ''].join('\n')));
  }

  summary(): string {
    const measured = this.filled().filter((row) => row.frames);
    const flawed = measured
      .filter((row) => Number(row.bad_pct) > 0)
      .sort((a, b) => Number(b.bad_pct) - Number(a.bad_pct));
    const worst = flawed
      .slice(0, WORST_SHOWN)
      .map((row) => `  ${row.input}: ${Math.ceil(Number(row.bad_pct))}% bad; ${row.worst_moment}`);
    const count = `${this.file}: ${measured.length} measured, ${flawed.length} with bad moments.`;
    return flawed.length > 0 ? [`${count} The worst:`, ...worst].join('\n') : count;
  }

  private filled(): Row[] {
    return [...this.rows.values()].filter((row) => row !== undefined);
  }
}
