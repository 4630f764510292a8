// The two public data sets as lists of clips, which is what `standin gestures` takes.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { memorySource } from '../../src/formats/bytes.js';
import { readGestureSet, serializeGestureSet } from '../../src/formats/gestures/set-file.js';
import { learnFromList } from '../../src/batch/gesture-files.js';
import { sharedOrSkip } from '../report.js';

export interface Clip {
  file: string;
  label: string;
  subject: number;
  start?: number;
  end?: number;
}

export const MSR_FPS = 15;
export const PRECOG_FPS = 30;

const root = sharedOrSkip('data/motion/gestures');
const scratch = mkdtempSync(join(tmpdir(), 'standin-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

export const msrClips: Clip[] = readFileSync(join(root, 'msr_action3d_files_used_in_cvpr12_paper.txt'), 'utf8')
  .trim()
  .split(/\s+/)
  .sort()
  .map((stem) => ({
    file: join(root, 'msr_action3d', `${stem}_skeleton3D.txt`),
    label: stem.slice(0, 3),
    subject: Number(stem.slice(5, 7)),
  }));

/** Each run of frames with one label. A single unlabelled frame does not split an action. */
export const precogClips: Clip[] = readdirSync(join(root, 'precog'))
  .sort()
  .flatMap((name) => {
    const file = join(root, 'precog', name);
    const runs: { label: string; first: number; last: number }[] = [];
    const rows = readFileSync(file, 'utf8').trim().split('\n').slice(1);
    rows.forEach((row, frame) => {
      const label = row.split(';')[20].trim();
      const run = runs.at(-1);
      if (run?.label === label && frame - run.last <= 2) run.last = frame;
      else if (label !== '0') runs.push({ label, first: frame, last: frame });
    });
    const subject = Number(/_(\d+)/.exec(name)![1]);
    return runs.map(({ label, first, last }) => ({
      file,
      label,
      subject,
      start: first / PRECOG_FPS,
      end: last / PRECOG_FPS,
    }));
  });

export function listOf(clips: readonly Clip[]) {
  const path = join(scratch, 'clips.csv');
  const rows = clips.map(({ file, label, start, end }) => `"${file}",${label},${start ?? ''},${end ?? ''}`);
  writeFileSync(path, ['file,label,start,end', ...rows].join('\n'));
  return path;
}

/** Through the set's file format, as the commands go. */
export async function learn(clips: readonly Clip[], fps: number) {
  return readGestureSet(memorySource('set.json', serializeGestureSet(await learnFromList(listOf(clips), { fps }))));
}

/** The first clip of each label. */
export const firstTakes = (clips: readonly Clip[]) =>
  clips.filter((clip, index) => clips.findIndex(({ label }) => label === clip.label) === index);
