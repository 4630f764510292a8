import { CsvError, parse } from 'csv-parse/sync';
import { InputError } from '../../errors.js';
import { faultOfName, NO_GESTURE } from '../../gesture/set.js';
import { LIMITS } from '../../limits.js';
import type { ByteSource } from '../bytes.js';
import { readText } from '../text.js';

const COLUMNS = ['file', 'label', 'start', 'end'];
/** "Start (s)", "end_ms", "start time". */
const TIME_COLUMN = /^(start|end)[ _-]*(?:time)?[ _([-]*(?:in )?(?:(ms|millisec\w*)|s|secs?|seconds)?[)\]]?$/;

/** A row of CLIPS.csv. */
export interface ListedClip {
  /** As written, relative to the list. */
  readonly file: string;
  readonly label: string;
  /** Seconds from the recording's first frame. */
  readonly start: number;
  readonly end: number;
  readonly line: number;
}

interface Row {
  readonly fields: readonly string[];
  readonly line: number;
}

/** Reads a list with the columns `file`, `label`, `start` and `end`, in any order. Others get a warning. */
export async function readClipList(
  source: ByteSource,
  { labelled, onWarning }: { labelled: boolean; onWarning?: (message: string) => void },
): Promise<ListedClip[]> {
  const refuse = (line: number, cause: string, remedy?: string): never => {
    throw new InputError({ file: source.name, place: `line ${line}`, cause, remedy });
  };
  const rows = parseRows(await readText(source, LIMITS.clipListBytes), source.name);
  const header = rows.shift();
  const written = header?.fields.map((name) => name.normalize('NFKC').toLowerCase()) ?? [];
  const columns = written.map((name) => TIME_COLUMN.exec(name)?.[1] ?? name);
  const missing = (labelled ? ['file', 'label'] : ['file']).find((name) => !columns.includes(name));
  if (header && missing) {
    const remedy = 'Start the list with "file,label" or "file,label,start,end".';
    refuse(header.line, `the header has no column "${missing}"`, remedy);
  }
  const twice = COLUMNS.find((name) => columns.indexOf(name) !== columns.lastIndexOf(name));
  if (header && twice) refuse(header.line, `the header has two columns "${twice}"`, 'Rename or remove one.');
  if (rows.length === 0) {
    const remedy = 'Under the header "file,label", add a row for each clip.';
    throw new InputError({ file: source.name, cause: 'the list is empty: it names no clips', remedy });
  }
  for (const name of header?.fields.filter((name, column) => name !== '' && !COLUMNS.includes(columns[column])) ?? [])
    onWarning?.(`${source.name}: the column "${name.slice(0, 40)}" is ignored. The columns are ${COLUMNS.join(', ')}.`);
  const spellings = new Map([[NO_GESTURE, NO_GESTURE]]);
  /** Labels that differ only in their letter case are one, spelt as it first was. */
  const labelOf = (text: string, line: number): string => {
    const label = spellings.get(text.toLowerCase()) ?? text;
    spellings.set(text.toLowerCase(), label);
    if (labelled && label !== text) onWarning?.(`${source.name}, line ${line}: "${text}" is taken as "${label}".`);
    return label;
  };
  return rows.map(({ fields, line }) => {
    if (fields.slice(columns.length).some(Boolean)) {
      const cause = `the row has ${fields.length} fields and the header ${columns.length}`;
      refuse(line, cause, 'Name every column, and put quotes round a field that holds a comma.');
    }
    const field = (name: string): string => fields[columns.indexOf(name)] ?? '';
    const seconds = (name: string, otherwise: number): number => {
      if (field(name) === '') return otherwise;
      const value =
        Number(field(name).replace(',', '.')) / (TIME_COLUMN.exec(written[columns.indexOf(name)])?.[2] ? 1000 : 1);
      if (value >= 0 && value < Infinity) return value;
      const cause = `"${name}" cannot be "${field(name).slice(0, 40)}"`;
      return refuse(line, cause, 'Give seconds from the first frame, or leave it empty.');
    };
    const [file, label, start, end] = [
      field('file'),
      labelOf(field('label'), line),
      seconds('start', 0),
      seconds('end', Infinity),
    ];
    if (file === '') refuse(line, 'the row names no file', 'Give the path of a recording.');
    if (end < start) refuse(line, `the clip ends at ${end} s, before its start at ${start} s`, 'Correct the times.');
    const fault = labelled && faultOfName(label);
    if (fault) refuse(line, fault.cause, fault.remedy);
    return { file, label, start, end, line };
  });
}

function parseRows(text: string, file: string): Row[] {
  const rows: Row[] = [];
  // Spreadsheets put titles above the header, and write semicolons where the comma is the decimal mark.
  const header = Math.max(0, text.search(/^(?:.*[,;\t])? *"?file"? *(?:[,;\t]|$)/im));
  const above = text.slice(0, header).replace(/[^\n]/g, '');
  const delimiter = /^.*?([,;\t])/.exec(text.slice(header))?.[1] ?? ',';
  try {
    parse(above + text.slice(header), {
      delimiter,
      trim: true,
      relax_column_count: true,
      skip_records_with_empty_values: true,
      on_record: (fields: string[], { lines }) => void rows.push({ fields, line: lines }),
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const cause = 'it is not valid CSV: a quote is out of place or never closed';
    const remedy = 'Check that it is the list of clips, and correct it there.';
    throw new InputError({ file, place: `line ${String(error.lines)}`, cause, remedy });
  }
  return rows;
}
