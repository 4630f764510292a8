// From a skeleton sent to its joint state received, for the stand, beside a bare `ws` relay.
import { demoBody } from '../src/body/demo.js';
import { NITE } from '../src/body/layouts.js';
import { median, quantile } from '../src/math/scalars.js';
import { toSkeletonMessage } from '../src/protocol/skeleton.js';
import { report } from './report.js';
import { play, RATE, startRelay, startStandin } from './round-trip.js';

const SECONDS = 12;

// What a Kinect gives: NITE's fifteen joints, with rotations.
const messages = Array.from({ length: SECONDS * RATE }, (_, index) => {
  const message = toSkeletonMessage({ time: index / RATE, bodies: [demoBody(index / RATE)] });
  const [body] = message.bodies;
  body.joints = Object.fromEntries(NITE.joints.map(([, name]) => [name, body.joints[name!]]));
  return JSON.stringify(message);
});

const [standin, relay] = [await startStandin([]), await startRelay()];
await play([standin, relay], messages);
for (const [name, peer] of Object.entries({ Standin: standin, relay })) {
  peer.stop();
  report(`${name}, median`, median(peer.delays), 'ms');
  report(`${name}, 99th percentile`, quantile(peer.delays, 0.99), 'ms');
}
report('median over the relay’s', median(standin.delays) / median(relay.delays), '×', { atMost: 2 });
