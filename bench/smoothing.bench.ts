// How much steadier the classic stand's hinges get from real trackers, and how late, beside a One Euro filter.
import { basename } from 'node:path';
import type { Frame } from '../src/body/body.js';
import { openRecording } from '../src/formats/open-recording.js';
import { loadCast } from '../src/stage/cast.js';
import { Pipeline } from '../src/pipeline/pipeline.js';
import { smoothness } from '../test/support/smoothness.js';
import { report, sharedOrSkip } from './report.js';

type Columns = Record<string, number[]>;

const FILES = [
  ...['user1', 'user2'].map((user) => `rosbag/openni_gaurav_${user}.bag`),
  ...['blazepose_world_squats.json', 'v2_kinectron_recorded_skeleton.json', 'v2_msr_laban_joints.csv'].map(
    (name) => `kinect/${name}`,
  ),
  'gestures/precog/Seq1_1.csv',
];
const cast = await loadCast({
  character: sharedOrSkip('data/characters/urdf/music_stand/my_robot.urdf'),
  mapping: sharedOrSkip('reference/classic.mapping.yaml'),
});

function columnsOf(frames: Frame[], raw: boolean): Columns {
  const pipeline = new Pipeline(cast, { kind: 'tracker', raw });
  const rows = frames.map((frame) => [...pipeline.process(frame)[0].pose.values]);
  const joints = cast.character.rig.joints.map(({ name }, index) => [name, rows.map((row) => row[index])]);
  return { time: frames.map(({ time }) => time), ...Object.fromEntries(joints) };
}

/** Casiez's filter on each angle: a cut-off in Hz, which rises by `beta` for each radian a second. */
function oneEuro({ time, ...joints }: Columns, cutOff: number, beta: number): Columns {
  const filter = (values: number[]) => {
    let [value, speed] = [values[0], 0];
    return values.map((next, at) => {
      const step = Math.max(1e-6, time[at] - time[Math.max(0, at - 1)]);
      const share = (hertz: number) => 1 / (1 + 1 / (2 * Math.PI * hertz * step));
      speed += share(1) * ((next - value) / step - speed);
      return (value += share(cutOff + beta * Math.abs(speed)) * (next - value));
    });
  };
  return { time, ...Object.fromEntries(Object.entries(joints).map(([name, values]) => [name, filter(values)])) };
}

/** The steadiest of several One Euro filters that lag no more than this. */
function bestOneEuro(raw: Columns, mostLag: number) {
  let best = 1;
  for (const beta of [0, 0.3, 1, 3]) {
    let [low, high] = [0.1, 50];
    for (let round = 0; round < 8; round++) {
      const cutOff = Math.sqrt(low * high);
      const { ratio, lag } = smoothness(raw, oneEuro(raw, cutOff, beta));
      if (lag > mostLag) low = cutOff;
      else [high, best] = [cutOff, Math.max(best, ratio)];
    }
  }
  return best;
}

for (const file of FILES) {
  const frames: Frame[] = [];
  for await (const frame of (await openRecording(sharedOrSkip(`data/motion/${file}`))).frames()) frames.push(frame);
  const raw = columnsOf(frames, true);
  const { ratio, lag } = smoothness(raw, columnsOf(frames, false));
  report(`${basename(file)}, second difference cut`, ratio, '×', { atLeast: bestOneEuro(raw, lag) });
  report('  lag', lag * 1000, 'ms', { atMost: 30 });
}
