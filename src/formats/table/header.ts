// What a table's header says of its columns.
import { isJointLabel, layoutOfLabels } from '../../body/joint-labels.js';
import { wordsOf } from '../../body/vocabulary.js';
import type { TrackerLayout } from '../../body/layouts.js';
import type { Table } from './rows.js';

/** The columns of one joint, counted from 0. */
export type JointColumns = readonly [x: number, y: number, z: number, confidence?: number];

const NOISE = /^(position|pos|camera|world|coord|coordinate|crd|translation|p|t|m|mm|cm|3|d)$/;
const NOT_POSITION = /orient|rot|quat|colou?r|depth|pixel|screen|image|vel|acc|angle|floor|\b(unc|cov)|\b(q|o|ori|r)$/;
const CONFIDENCE =
  /^(confidence|conf|c|state|trackingstate|tracking|tracked|status|visibility|vis|v|score|level|likelihood)$/;

/** "Head_pos.X (mm)" is the x of "head". A column of a table with a joint a row has no label. */
function parseName(name: string): { label: string; field: string } | undefined {
  // Lists that were flattened number their axes: "left_knee.position[0]".
  const numbered = name.replace(
    /(?<=[a-z])(?:\[([012])\]|\.([012]))$/i,
    (_, a: string | undefined, b: string) => `_${'xyz'[Number(a ?? b)]}`,
  );
  const all = wordsOf(
    (/[^a-z][xyz][^a-z]/i.test(` ${name} `) ? name : numbered).replace(
      /\((m|mm|cm)\)|\[(m|mm|cm)\]|(?<=[xyz])position$/i,
      '',
    ),
  );
  const glued = /^(.+?)_?(?:pos(?:ition)?)?([xyz]|confidence|trackingstate|state)$/.exec(all.at(-1) ?? '');
  const hasField = all.some((word) => /^[xyz]$/.test(word) || CONFIDENCE.test(word));
  const words = (glued && !hasField ? [...all.slice(0, -1), glued[1], glued[2]] : all).filter(
    (word, index) => !NOISE.test(word) || (word === '3' && all[index + 1] !== 'd'),
  );
  const axis = words.findLast((word) => /^[xyz]$/.test(word));
  const label = words.filter((word) => (axis ? word !== axis : !CONFIDENCE.test(word))).join('_');
  if (axis)
    return NOT_POSITION.test(label.replace(/_r$/, '_right').replaceAll('_', ' ')) ? undefined : { label, field: axis };
  return words.some((word) => CONFIDENCE.test(word)) ? { label, field: 'confidence' } : undefined;
}

/** The header that has a name for each column, if there is one. */
export function columnNames({ headings, width, opening }: Table): readonly string[] {
  const filled = (cells: readonly string[]): number => cells.findLastIndex((cell) => cell !== '') + 1;
  const used = filled(opening[0].cells);
  const full = headings.filter((cells) => filled(cells) >= Math.min(used, width - 1) && filled(cells) <= width);
  // A row of units may follow the names.
  return full.findLast((cells) => namedColumns(cells).size > 0) ?? full.at(-1) ?? [];
}

/** The columns that the header calls x, y and z, under the label of their joint. */
export function namedColumns(names: readonly string[]): Map<string, JointColumns> {
  const fields = new Map<string, Record<string, number | undefined>>();
  names.forEach((name, column) => {
    const parsed = parseName(name);
    if (parsed) fields.set(parsed.label, { [parsed.field]: column, ...fields.get(parsed.label) });
  });
  const joints = new Map<string, JointColumns>();
  for (const [label, { x, y, z, confidence }] of fields) {
    if (x !== undefined && y !== undefined && z !== undefined) joints.set(label, [x, y, z, confidence]);
  }
  return joints;
}

/** Whether a header has x and y, and no z at all. */
export function namesTwoAxes(names: readonly string[]): boolean {
  const fields = new Set(names.map((name) => parseName(name)?.field));
  return fields.has('x') && fields.has('y') && !fields.has('z');
}

/** The layout of a heading that lists the joints once each, without naming their columns. */
export function listedLayout({ headings }: Table): TrackerLayout | undefined {
  for (const cells of headings) {
    const names = cells.filter((cell, index) => cell !== '' && cell !== cells[index - 1]);
    const layout = layoutOfLabels(names.slice(names.findIndex(isJointLabel), names.findLastIndex(isJointLabel) + 1));
    if (layout) return layout;
  }
  return undefined;
}

export function isPersonColumn(name: string): boolean {
  return /^((body|user|person|skeleton|tracking|track|player|performer)(id|index|idx|no|number)?)$/.test(
    wordsOf(name).join(''),
  );
}

/** The layout of rows that give each joint's name or number before its values. */
export function layoutInRows({ opening }: Table): TrackerLayout | undefined {
  const [{ cells }] = opening;
  const labels = cells.filter(
    (cell, column) => opening.length > 2 && opening.every((row) => row.cells[column] === cell),
  );
  return (
    layoutOfLabels(labels.filter(isJointLabel)) ??
    layoutOfLabels([...new Set(labels)].filter((label) => /^\d\d?$/.test(label)))
  );
}
