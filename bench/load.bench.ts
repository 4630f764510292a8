// Six performers on a humanoid robot with 100 viewers, beside a bare `ws` broadcast of the same bytes.
import { demoBody } from '../src/body/demo.js';
import { median, quantile } from '../src/math/scalars.js';
import { toSkeletonMessage } from '../src/protocol/skeleton.js';
import { loadCast } from '../src/stage/cast.js';
import { Stage } from '../src/stage/stage.js';
import { report, sharedOrSkip } from './report.js';
import { play, RATE, startRelay, startStandin, type Peer } from './round-trip.js';

const PERFORMERS = 6;
const VIEWERS = 100;
const SECONDS = 8;

const character = sharedOrSkip('data/characters/urdf/unitree/g1_29dof_rev_1_0.urdf');
const frames = Array.from({ length: SECONDS * RATE }, (_, index) => ({
  time: index / RATE,
  bodies: Array.from({ length: PERFORMERS }, (_body, slot) => ({
    ...demoBody(index / RATE + 3 * slot),
    id: String(slot + 1),
  })),
}));
const messages = frames.map((frame) => JSON.stringify(toSkeletonMessage(frame)));

// One after the other: on two cores, the viewers of both would not fit in a frame.
async function measure(name: string, peer: Peer) {
  await play([peer], messages);
  peer.stop();
  report(`${name}, median`, median(peer.delays), 'ms');
  report(`${name}, 99th percentile`, quantile(peer.delays, 0.99), 'ms');
  return median(peer.delays);
}
const standin = await startStandin(['--character', character, '--performers', String(PERFORMERS)], VIEWERS, PERFORMERS);
const ours = await measure('Standin', standin);
const bare = await measure('broadcast', await startRelay(VIEWERS, standin.latest));

const stage = new Stage(await loadCast({ character }), { kind: 'tracker', performers: PERFORMERS });
const solving = frames.map((frame) => {
  const start = performance.now();
  stage.perform(frame, { live: false });
  return performance.now() - start;
});
stage.close();
report('solving six performers', median(solving), 'ms');
report('median less solving, over the broadcast’s', (ours - median(solving)) / bare, '×', { atMost: 2 });

const single = new Stage(await loadCast({ character }), { kind: 'tracker' });
const heapAfter = (fromMinute: number, toMinute: number) => {
  for (let index = fromMinute * 60 * RATE; index < toMinute * 60 * RATE; index++) {
    single.perform({ time: index / RATE, bodies: frames[index % frames.length].bodies }, { live: false });
  }
  globalThis.gc?.();
  return process.memoryUsage().heapUsed;
};
const early = heapAfter(0, 5);
report('heap after an hour’s frames of one performer, over that after five minutes’', heapAfter(5, 60) / early, '×', {
  atMost: 1.05,
});
single.close();
