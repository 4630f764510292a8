// Reading ROS bags beside ROS's own Python reader, and what a take costs the show.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openRecording } from '../src/formats/open-recording.js';
import { loadCast } from '../src/stage/cast.js';
import { Stage } from '../src/live/stage.js';
import { startTake } from '../src/live/take-recorder.js';
import { openniEntries, writeRos1Bag } from '../test/support/ros-bags.js';
import { allFrames } from '../test/support/ros-trackers.js';
import { report } from './report.js';

const FRAMES = 3000;
const folder = mkdtempSync(join(tmpdir(), 'standin-'));
const bag = join(folder, 'take.bag');
writeFileSync(bag, writeRos1Bag(openniEntries(FRAMES), 5000));

async function cpuSeconds(work: () => Promise<unknown>) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

const recording = await openRecording(bag);
let count = 0;
const ours = await cpuSeconds(async () => {
  for await (const frame of recording.frames()) count += frame.bodies.length;
});
report('ROS 1 bag to skeletons', count / ours, 'frames a second of CPU');
const script = `import rosbag, sys, time
start = time.process_time()
for _ in rosbag.Bag(sys.argv[1]).read_messages(): pass
print(time.process_time() - start)`;
const peer = spawnSync('/usr/bin/python3', ['-c', script, bag], { encoding: 'utf8' });
if (peer.status === 0) report("speed beside Python's rosbag, which only decodes", Number(peer.stdout) / ours, 'times');

const frames = await allFrames(recording.frames());
async function show(path?: string) {
  const stage = new Stage(await loadCast(), { kind: 'tracker' });
  const take = path === undefined ? undefined : await startTake(stage, path);
  return cpuSeconds(async () => {
    for (const frame of frames) stage.accept(frame);
    await take?.stop();
    stage.close();
  });
}
await show();
const take = join(folder, 'show.mcap');
report('recording a take', (((await show(take)) - (await show())) / FRAMES) * 1000, 'ms of CPU a frame');
rmSync(folder, { recursive: true });
