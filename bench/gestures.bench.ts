// Features and parameters were chosen on the training subjects only (MSR Action3D 1, 3, 5, 7, 9 and PRECOG 1–5),
// by cross-validation among them, and on the BVH clips. The other subjects serve only for the figures here.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { openRecording } from '../src/formats/open-recording.js';
import { EMPTY_SET, type GestureSet, type TimedBody } from '../src/gesture/set.js';
import { serializeGestureSet } from '../src/formats/gestures/set-file.js';
import { buildSpottingModel } from '../src/gesture/model.js';
import { Spotter } from '../src/gesture/spotter.js';
import { median, quantile } from '../src/math/scalars.js';
import { classifyList, spotInRecording } from '../src/batch/gesture-files.js';
import { firstTakes, learn, listOf, MSR_FPS, msrClips, PRECOG_FPS, precogClips, type Clip } from './gestures/data.js';
import { report, sharedOrSkip } from './report.js';

const percent = <Item>(items: readonly Item[], test: (item: Item) => boolean) =>
  (100 * items.filter(test).length) / items.length;
const delays: number[] = [];

async function spot(set: GestureSet, file: string, fps: number, builtIn = false) {
  const events = await spotInRecording(set, await openRecording(file, { fps }), { builtIn });
  delays.push(...events.map(({ firedAt, end }) => firedAt - end));
  return events;
}

async function areRight(set: GestureSet, clips: readonly Clip[], fps: number) {
  const results = await classifyList(set, listOf(clips), { fps, closed: true });
  return results.map(({ label }, index) => label === clips[index].label);
}

const msrTraining = msrClips.filter(({ subject }) => subject % 2 === 1);
const msrTest = msrClips.filter(({ subject }) => subject % 2 === 0);
const across = await areRight(await learn(msrTraining, MSR_FPS), msrTest, MSR_FPS);
report(`MSR Action3D, ${across.length} clips of other subjects`, percent(across, Boolean), '%', { atLeast: 90 });

// Without --closed. Many of the actions are alike, so this is a hard test of rejection.
const isTaught = ({ label }: Clip) => Number(label.slice(1)) % 2 === 0;
const half = await learn(msrTraining.filter(isTaught), MSR_FPS);
const open = await classifyList(half, listOf(msrTest), { fps: MSR_FPS });
const answer = (clip: Clip) => open[msrTest.indexOf(clip)].label;
report(
  '  with 10 actions taught, those named rightly',
  percent(msrTest.filter(isTaught), (clip) => answer(clip) === clip.label),
  '%',
);
report(
  '  and the other 10 rejected',
  percent(
    msrTest.filter((clip) => !isTaught(clip)),
    (clip) => answer(clip) === 'none',
  ),
  '%',
);

const oneShot: { right: boolean; subject: number }[] = [];
for (const subject of new Set(msrClips.map((clip) => clip.subject))) {
  const own = msrClips.filter((clip) => clip.subject === subject);
  const examples = firstTakes(own);
  const results = await areRight(
    await learn(examples, MSR_FPS),
    own.filter((clip) => !examples.includes(clip)),
    MSR_FPS,
  );
  oneShot.push(...results.map((right) => ({ right, subject })));
}
report(
  `MSR Action3D, one example, ${oneShot.length} other takes`,
  percent(oneShot, ({ right }) => right),
  '%',
  { atLeast: 95 },
);
report(
  '  of the test subjects alone',
  percent(
    oneShot.filter(({ subject }) => subject % 2 === 0),
    ({ right }) => right,
  ),
  '%',
);

const precogSet = await learn(
  precogClips.filter(({ subject }) => subject <= 5),
  PRECOG_FPS,
);
const actions = precogClips.filter(({ subject }) => subject > 5);
/** For each action that was hit, the seconds from its last labelled frame to the event. */
const hits = new Map<Clip, number>();
let eventCount = 0;
for (const file of new Set(actions.map((action) => action.file))) {
  for (const { name, start, end, firedAt } of await spot(precogSet, file, PRECOG_FPS)) {
    eventCount++;
    const hit = actions.find(
      (action) =>
        action.file === file &&
        action.label === name &&
        action.start! <= end &&
        start <= action.end! &&
        !hits.has(action),
    );
    if (hit) hits.set(hit, firedAt - hit.end!);
  }
}
report(`PRECOG, untrimmed, F1 over ${actions.length} actions`, (2 * hits.size) / (eventCount + actions.length), '', {
  atLeast: 0.85,
});
report('  precision', hits.size / eventCount, '');
report('  recall', hits.size / actions.length, '');
report("  from the action's labelled end to the event, median", 1000 * median([...hits.values()]), 'ms');
report(
  '  events within 300 ms of the labelled end',
  percent([...hits.values()], (delay) => delay < 0.3001),
  '%',
);

const BUILT_IN_OF: Record<string, [action: string, gesture: string]> = {
  a01: ['high arm wave', 'wave'],
  a02: ['horizontal arm wave', 'wave'],
  a11: ['two hand wave', 'wave'],
  a10: ['hand clap', 'clap'],
};
const fired = new Map<Clip, string[]>();
for (const clip of msrClips)
  fired.set(
    clip,
    (await spot(EMPTY_SET, clip.file, MSR_FPS, true)).map(({ name }) => name),
  );
for (const [subjects, clips] of [
  ['all', msrClips],
  ['test', msrTest],
] as const) {
  for (const [label, [action, gesture]] of Object.entries(BUILT_IN_OF)) {
    const rate = percent(
      clips.filter((clip) => clip.label === label),
      (clip) => fired.get(clip)!.includes(gesture),
    );
    report(`built-in ${gesture} on "${action}", ${subjects} subjects`, rate, '%');
  }
}
report(
  'any built-in on the 16 other actions',
  percent(
    msrClips.filter(({ label }) => !BUILT_IN_OF[label]),
    (clip) => fired.get(clip)!.length > 0,
  ),
  '%',
);

// Three examples of each action, by three subjects.
const byTake = msrTraining.filter(({ file }) => file.includes('_e02_'));
const twenty = await learn(
  firstTakes(byTake).flatMap(({ label }) => byTake.filter((clip) => clip.label === label).slice(0, 3)),
  MSR_FPS,
);
const bvh = sharedOrSkip('data/motion/bvh');
const gaits = readdirSync(bvh).filter((name) => /walk|run/i.test(name));
for (const [what, set] of [
  ['built-in', EMPTY_SET],
  ["PRECOG's", precogSet],
  ["MSR Action3D's", twenty],
] as const) {
  let count = 0;
  for (const name of gaits) {
    // Action 16 is jogging.
    count += (await spot(set, join(bvh, name), 30, set === EMPTY_SET)).filter((event) => event.name !== 'a16').length;
  }
  report(`${what} gestures that fire on ${gaits.length} walks and runs`, count, '', { atMost: 0 });
}
report(
  `from the end that an event gives to its firing, longest of ${delays.length}`,
  1000 * Math.max(...delays),
  'ms',
  { atMost: 300 },
);

// PRECOG's performers hardly pause, which is the most work: a still performer costs almost nothing.
const stream: TimedBody[] = [];
for (const file of new Set(actions.map((action) => action.file))) {
  for await (const { bodies } of (await openRecording(file)).frames())
    stream.push({ time: stream.length / 30, body: bodies[0] });
}
const spotter = new Spotter(buildSpottingModel(twenty));
const before = process.cpuUsage();
const costs = stream.map(({ body, time }) => {
  const start = performance.now();
  spotter.push(body, time);
  return performance.now() - start;
});
const { user, system } = process.cpuUsage(before);
const what = `spotting ${twenty.examples.length} examples of 20 gestures and the built-in ones`;
report(`${what}, mean`, (100 * 30 * (user + system)) / 1e6 / stream.length, '% of a 30 Hz frame', { atMost: 2 });
report('  a frame at the 95th percentile', quantile(costs, 0.95), 'ms');
report('  size of that set', serializeGestureSet(twenty).length / 1024, 'KiB');
