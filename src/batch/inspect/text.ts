// An Inspection as people read it. Long lists are cut; the JSON has them whole.
import { DEGREE } from '../../math/scalars.js';
import type { CharacterSummary, JointSummary } from './character.js';
import type { Inspection } from './file.js';
import type { RecordingSummary } from './recording.js';

type Field = readonly [label: string, lines: string | readonly string[]];

const LINE_WIDTH = 80;
const MOST_LINES = 8;
const MOST_NAMES = 80;

const short = (value: number): number => Number(value.toFixed(2));
const count = (number: number, what: string): string => `${number} ${what}${number === 1 ? '' : 's'}`;

function first(items: readonly string[], most: number): string[] {
  return items.length > most ? [...items.slice(0, most), `and ${items.length - most} more`] : [...items];
}

function wrapped(names: readonly string[]): string[] {
  const lines: string[] = [];
  for (const name of first(names, MOST_NAMES)) {
    const last = lines.pop();
    if (last === undefined) lines.push(name);
    else lines.push(...(last.length + name.length + 2 < LINE_WIDTH ? [`${last}, ${name}`] : [`${last},`, name]));
  }
  return lines;
}

function recordingFields(summary: RecordingSummary): Field[] {
  const { people, gaps, joints } = summary;
  const { rate = summary.rate === null ? 'none' : `${summary.rate} frames a second`, ...assumed } = summary.assumed;
  const span = ({ start, end }: { start: number; end: number }): string => `${short(start)} to ${short(end)} s`;
  const seen = people.map((person) => `id ${person.id}: ${count(person.frames, 'frame')}, ${span(person)}`);
  const lost = gaps.map((gap) => `${span(gap)}: ${gap.cause}`);
  return [
    ['format', summary.format],
    ['kind', summary.kind === 'clip' ? 'animation clip' : 'tracker, so smoothed and calibrated'],
    ['length', `${short(summary.duration)} s, ${count(summary.frames, 'frame')}`],
    ['rate', rate],
    ['people', first(seen, MOST_LINES)],
    ['gaps', gaps.length === 0 ? 'none' : first(lost, MOST_LINES)],
    ...Object.entries(assumed),
    ['recognised', wrapped(joints.recognised)],
    ['not in file', wrapped(joints.missing)],
    ['not used', wrapped(joints.unused)],
    ['expressions', wrapped(summary.expressions)],
  ];
}

function describeJoint({ name, kind, lower, upper, mimics }: JointSummary): string {
  const limit = (value: number): string =>
    kind === 'hinge' ? `${Math.round(value / DEGREE)}°` : `${Number(value.toFixed(3))} m`;
  const range = lower === null || upper === null ? 'no limits' : `${limit(lower)} to ${limit(upper)}`;
  return `${name}: ${kind}, ${range}${mimics === undefined ? '' : `, mimics ${mimics}`}`;
}

function characterFields(summary: CharacterSummary): Field[] {
  const { nodes, joints } = summary;
  const verdict = summary.humanoid ? ['yes'] : summary.reason === undefined ? [] : [`no: ${summary.reason}`];
  return [
    ['format', summary.format],
    ['name', summary.name],
    ['size', count(nodes, 'node') + (joints.length > 0 ? `, ${count(joints.length, 'joint')}` : '')],
    ...Object.entries(summary.assumed),
    ['joints', first(joints.map(describeJoint), MOST_NAMES)],
    ['humanoid', verdict],
    ['recognised', wrapped(Object.entries(summary.bones).map(([bone, node]) => `${bone}=${node}`))],
    [summary.humanoid ? 'not recognised' : 'bones', wrapped(summary.otherBones)],
  ];
}

function section(title: string, fields: readonly Field[]): string {
  const width = Math.max(...fields.map(([label, lines]) => (lines.length > 0 ? label.length : 0)));
  const rows = fields.flatMap(([label, lines]) =>
    [lines].flat().map((line, index) => `  ${(index === 0 ? label : '').padEnd(width)}  ${line}`),
  );
  return [title, ...rows.map((row) => row.replaceAll('\n', ' '))].join('\n');
}

export function inspectionText({ recording, character, notRecording, notCharacter }: Inspection): string {
  const sections = [
    recording && section('Recording', recordingFields(recording)),
    character && section('Character', characterFields(character)),
    notRecording && `Not a recording: ${notRecording}.`,
    notCharacter && `Not a character: ${notCharacter}.`,
  ];
  return sections.filter(Boolean).join('\n\n');
}
