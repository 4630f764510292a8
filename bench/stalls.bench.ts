// The longest pause that a viewer sees while the service loads something, beside the longest while it does nothing else.
import { createReadStream, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DEMO_DURATION } from '../src/body/demo-score.js';
import { demoBody } from '../src/body/demo.js';
import { serializeGestureSet } from '../src/formats/gestures/set-file.js';
import { addExample, EMPTY_SET } from '../src/gesture/set.js';
import { toSkeletonMessage } from '../src/protocol/skeleton.js';
import { report, sharedOrSkip } from './report.js';
import { RATE, startStandin } from './round-trip.js';

const EXAMPLES = 200;
const RECORDING_FRAMES = 100_000;

const folder = mkdtempSync(join(tmpdir(), 'standin-'));
const written = (name: string, text: string) => {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
};

let set = EMPTY_SET;
for (let index = 0; index < EXAMPLES; index++) {
  const times = Array.from({ length: 30 }, (_, frame) => 1 + index / 10 + frame / 15);
  set = addExample(
    set,
    `move ${index % 20}`,
    times.map((time) => ({ time, body: demoBody(time) })),
  );
}
const [hierarchy, motion] = readFileSync(sharedOrSkip('data/motion/bvh/cmu_mb_12_01_walk.bvh'), 'utf8').split(
  /Frames:\s*\d+\s+/,
);
const [frameTime, ...poses] = motion.trim().split(/[\r\n]+/);
const rows = Array.from({ length: RECORDING_FRAMES }, (_, index) => poses[index % poses.length]);
const long = written('long.bvh', `${hierarchy}Frames: ${rows.length}\n${frameTime}\n${rows.join('\n')}\n`);
const messages = Array.from({ length: DEMO_DURATION * RATE }, (_, index) =>
  toSkeletonMessage({ time: 0, bodies: [demoBody(index / RATE)] }),
);

const service = await startStandin(['--gestures', written('set.json', serializeGestureSet(set))]);
let sent = 0;
const sending = setInterval(
  () => service.send(JSON.stringify({ ...messages[sent % messages.length], time: sent++ / RATE })),
  1000 / RATE,
);

async function post(path: string, type: string, body: string | NodeJS.ReadableStream) {
  const asked = request(service.url + path, { method: 'POST', headers: { 'content-type': type } });
  if (typeof body === 'string') asked.end(body);
  else body.pipe(asked);
  const [answer] = await once(asked, 'response');
  if (answer.resume().statusCode !== 200) throw new Error(`${path} was refused`);
}
const drop = (path: string) =>
  post(`/api/file?name=${basename(path)}`, 'application/octet-stream', createReadStream(path));
const command = (given: object) => post('/api/command', 'application/json', JSON.stringify(given));

async function longestPause(work: () => Promise<unknown>) {
  const from = service.arrivals.length - 1;
  await work();
  await sleep(500);
  const times = [...service.arrivals.slice(from), performance.now()];
  return Math.max(...times.slice(1).map((time, index) => time - times[index]));
}

const WORK: Record<string, () => Promise<unknown>> = {
  'an avatar is dropped': () => drop(sharedOrSkip('data/characters/gltf/rpm-brunette-t.glb')),
  'a robot is dropped, and its mapping worked out': () =>
    drop(sharedOrSkip('data/characters/urdf/unitree/g1_29dof_rev_1_0.urdf')),
  'a chain is reassigned': () => command({ type: 'assign', chain: 'left_shoulder_pitch_joint', follows: 'head' }),
  [`a gesture is taught to a set of ${EXAMPLES} examples`]: () =>
    command({ type: 'teach', gesture: 'none', seconds: 1 }),
  [`a recording of ${RECORDING_FRAMES} frames is dropped`]: () => drop(long),
};
try {
  await sleep(2000);
  const idle = await longestPause(() => sleep(5000));
  report(`longest pause between joint states at ${RATE} Hz, with nothing else to do`, idle, 'ms');
  for (const [what, work] of Object.entries(WORK)) {
    const pause = await longestPause(work);
    report(`while ${what}: ${pause.toFixed(0)} ms, over that`, pause / idle, '×');
  }
} finally {
  clearInterval(sending);
  service.stop();
  rmSync(folder, { recursive: true });
}
