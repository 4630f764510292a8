// An hour's frames of six performers through the real service, as fast as it takes them, with a viewer that never reads.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { DEMO_DURATION } from '../src/body/demo-score.js';
import { crowdFrames, PERFORMERS, CROWD_ARGUMENTS } from './crowd.js';
import { report } from './report.js';
import { RATE, startStandin } from './round-trip.js';

/** Frames that may be on their way at once. With many more, our own viewer would count as behind, and lose some. */
const AHEAD = 20;
const TELL_MEMORY =
  'data:text/javascript,process.on("SIGUSR2",()=>{gc();console.log(JSON.stringify(process.memoryUsage()))})';

const bodies = crowdFrames(DEMO_DURATION).map(({ message }) => message.replace(/^\{"time":[^,]*/, ''));
const service = await startStandin(CROWD_ARGUMENTS, 1, PERFORMERS, ['--expose-gc', '--import', TELL_MEMORY]);
const stalled = new WebSocket(`${service.url.replace('http', 'ws')}/ws/joints?status&bodies`);
await once(stalled, 'open');
stalled.pause();

async function untilArrived(count: number) {
  for (const end = performance.now() + 30_000; service.arrivals.length < count; await sleep(1)) {
    if (performance.now() < end) continue;
    service.stop();
    throw new Error(`Frame ${service.arrivals.length} never came back.`);
  }
}

let sent = 0;
async function memoryAfter(minutes: number): Promise<NodeJS.MemoryUsage> {
  for (; sent < minutes * 60 * RATE; sent++) {
    await untilArrived(sent - AHEAD);
    service.send(`{"time":${sent / RATE}${bodies[sent % bodies.length]}`);
  }
  await untilArrived(sent);
  service.child.kill('SIGUSR2');
  return JSON.parse(String((await once(service.child.stdout, 'data'))[0]));
}
const early = await memoryAfter(5);
const late = await memoryAfter(60);
stalled.terminate();
service.stop();
report('heap after an hour, over that after five minutes', late.heapUsed / early.heapUsed, '×', { atMost: 1.05 });
report('resident memory, likewise', late.rss / early.rss, '×', { atMost: 1.1 });
report('resident memory after an hour', late.rss / 2 ** 20, 'MiB');
