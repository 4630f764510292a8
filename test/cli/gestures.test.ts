import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { KINECT_V1, KINECT_V2, type TrackerLayout } from '../../src/body/layouts.js';
import { classifyList, learnFromList } from '../../src/batch/gesture-files.js';
import { scratchFolder } from '../support/command.js';
import { warmStandin as standin } from './warm-command.js';
import { clap, MOVES, padded, perform, type Manner, type Step } from '../support/gestures.js';
import { needSharedFiles } from '../support/needs.js';
import { lines, tracked } from '../support/tracker-files.js';

function studio() {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'takes'));
  const write = (name: string, text: string) => (writeFileSync(join(folder, name), text), join(folder, name));
  const record = (name: string, moves: Step[][], layout: TrackerLayout, manner?: Manner) => {
    const header = layout.joints.flatMap(([label]) => ['x', 'y', 'z'].map((axis) => `${label}_${axis}`));
    const bodies = perform(moves.flatMap(padded), manner).map(({ body }) => body);
    return write(`takes/${name}`, lines([header, ...tracked(bodies, layout).map((points) => points.flat())]));
  };
  record('lesson.csv', [MOVES.swipe, MOVES.flap], KINECT_V1);
  return { folder, write, record };
}

it('learns from one tracker, then classifies and spots on another', async () => {
  const { folder, write, record } = studio();
  const set = join(folder, 'set.json');
  const lessons = write(
    'lessons.csv',
    'file,label,start,end\ntakes/lesson.csv,"swipe, right",0,3.3\ntakes/lesson.csv,flap,3.3,',
  );
  expect(await standin('gestures', 'learn', lessons, '-o', set)).toMatchObject({ code: 0, stdout: '' });

  const manner = { size: 0.8, speed: 1.25, heading: 20 };
  record('a.csv', [MOVES.flap], KINECT_V2, manner);
  record('b.csv', [MOVES.point], KINECT_V2, manner);
  const clips = write('clips.csv', 'file,label\ntakes/a.csv,\ntakes/b.csv,\n');
  expect((await standin('gestures', 'classify', set, clips)).stdout).toBe(
    'file,label\ntakes/a.csv,flap\ntakes/b.csv,none\n',
  );
  expect((await standin('gestures', 'classify', set, clips, '--closed')).stdout).not.toContain('none');

  const show = record('show.csv', [MOVES.swipe, clap(1)], KINECT_V2, manner);
  expect((await standin('gestures', 'spot', set, show)).stdout).toMatch(
    /^start,end,label\n0\.\d{3},1\.\d{3},"swipe, right"\n$/,
  );
  expect((await standin('gestures', 'spot', set, show, '--built-in')).stdout).toMatch(/right"\n[\d.,]+clap\n$/);
  expect((await standin('gestures', 'spot', 'built-in', show)).stdout).toMatch(/^start,end,label\n[\d.,]+clap\n$/);
});

it('gives one message for a clip of two frames, and leaves the earlier set alone', async () => {
  const { write } = studio();
  const set = write('set.json', 'earlier');
  const list = write('clips.csv', 'file,label,start,end\ntakes/lesson.csv,a,,\ntakes/lesson.csv,b,1,1.033');
  const { code, stderr } = await standin('gestures', 'learn', list, '-o', set);
  expect(code).toBe(1);
  expect(stderr).toMatch(
    /^error: .*clips.csv, line 3: .*lesson.csv: .* in 2 frames, and a gesture needs at least 3.*\n$/,
  );
  expect(readFileSync(set, 'utf8')).toBe('earlier');
});

it('does not write a set over its list', async () => {
  const list = studio().write('clips.csv', 'file,label\ntakes/lesson.csv,a');
  expect((await standin('gestures', 'learn', list, '-o', list)).stderr).toContain('End its name with .json');
  expect(readFileSync(list, 'utf8')).toContain('file,label');
});

it('refuses a set with no gestures', async () => {
  const set = studio().write('set.json', '{"format":"standin-gestures","version":1,"examples":[]}');
  expect(await standin('gestures', 'spot', set, 'demo')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('holds no gestures'),
  });
});

it.each([
  ['gone.csv,a,,', /clips.csv, line 2: .*gone.csv: there is no such file/],
  ['takes/lesson.csv,a,90,120', /line 2: .* starts at 90 s, and the recording ends at 6\.\d+ s/],
  ['takes/lesson.csv,none,,', /every clip is labelled "none"/],
])('explains why it cannot learn from the row %s', async (row, message) => {
  await expect(learnFromList(studio().write('clips.csv', `file,label,start,end\n${row}`))).rejects.toThrow(message);
});

it('warns of a clip in which nothing happens', async () => {
  const warnings: string[] = [];
  const list = studio().write('clips.csv', 'file,label,start,end\ntakes/lesson.csv,a,0,0.9');
  await learnFromList(list, { onWarning: (message) => warnings.push(message) });
  expect(warnings).toContainEqual(expect.stringContaining('line 2: the performer only stands still'));
});

it("tells MSR Action3D's 20 actions apart from one example of each", async (context) => {
  const { write } = studio();
  const listOf = (pattern: RegExp) => {
    const files = needSharedFiles(context, 'data/motion/gestures/msr_action3d', pattern);
    return write('clips.csv', lines([['file', 'label'], ...files.map((file) => [file, /a\d\d(?=_s)/.exec(file)])]));
  };
  const set = await learnFromList(listOf(/_s01_e01/), { fps: 15 });
  const results = await classifyList(set, listOf(/_s01_e0[23]/), { fps: 15, closed: true });
  expect(results).toHaveLength(40);
  expect(results.filter(({ file, label }) => file.includes(`${label}_s`)).length).toBeGreaterThanOrEqual(36);
});
