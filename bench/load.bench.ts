// Six performers on a humanoid robot with 100 viewers, beside a bare `ws` broadcast of the same bytes.
import { median, quantile } from '../src/math/scalars.js';
import { loadCast } from '../src/stage/cast.js';
import { Stage } from '../src/live/stage.js';
import { CROWD_ARGUMENTS, crowdFrames, PERFORMERS, ROBOT } from './crowd.js';
import { report } from './report.js';
import { play, startRelay, startStandin, type Peer } from './round-trip.js';

const VIEWERS = 100;
const SECONDS = 8;

const frames = crowdFrames(SECONDS);
const messages = frames.map(({ message }) => message);

// One after the other: on two cores, the viewers of both would not fit in a frame.
async function measure(name: string, peer: Peer) {
  await play([peer], messages);
  peer.stop();
  report(`${name}, median`, median(peer.delays), 'ms');
  report(`${name}, 99th percentile`, quantile(peer.delays, 0.99), 'ms');
  return median(peer.delays);
}
const standin = await startStandin(CROWD_ARGUMENTS, VIEWERS, PERFORMERS);
const ours = await measure('Standin', standin);
const bare = await measure('broadcast', await startRelay(VIEWERS, standin.latest));

const stage = new Stage(await loadCast({ character: ROBOT }), { kind: 'tracker', performers: PERFORMERS });
const solving = frames.map(({ frame }) => {
  const start = performance.now();
  stage.perform(frame, { live: false });
  return performance.now() - start;
});
stage.close();
report('solving six performers', median(solving), 'ms');
report('median less solving, over the broadcast’s', (ours - median(solving)) / bare, '×', { atMost: 2 });
