// How much steadier the classic stand's hinges get from real trackers, and how late, beside a One Euro filter.
import { basename } from 'node:path';
import type { ReadonlyVec3 } from 'gl-matrix';
import type { Frame } from '../src/body/body.js';
import { openRecording } from '../src/formats/open-recording.js';
import { unrotate } from '../src/math/rotations.js';
import { DEGREE, median } from '../src/math/scalars.js';
import { angleBetween, newVec3 } from '../src/math/vectors.js';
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

async function framesOf(file: string) {
  const frames: Frame[] = [];
  for await (const frame of (await openRecording(sharedOrSkip(`data/motion/${file}`))).frames()) frames.push(frame);
  return frames;
}

for (const file of FILES) {
  const frames = await framesOf(file);
  const raw = columnsOf(frames, true);
  const { ratio, lag } = smoothness(raw, columnsOf(frames, false));
  report(`${basename(file)}, second difference cut`, ratio, '×', { atLeast: bestOneEuro(raw, lag) });
  report('  lag', lag * 1000, 'ms', { atMost: 30 });
}

/** Each frame's eight limb directions and four reaches, in the pelvis's frame, so that where the sensor stands drops out. */
function limbsOf(frames: Frame[], raw: boolean) {
  const pipeline = new Pipeline(cast, { kind: 'tracker', raw });
  return frames.map((frame) => {
    const [{ track }] = pipeline.process(frame);
    const { limbs, pelvis } = track.measures.geometry;
    const inPelvis = (vector: ReadonlyVec3) => unrotate(newVec3(), vector, pelvis);
    const all = Object.values(limbs);
    const directions = all.flatMap(({ upper, lower }) => [upper, lower].map(inPelvis));
    return { time: frame.time, directions, reaches: all.map(({ reach }) => inPelvis(reach)[0]) };
  });
}

// Is it still the same performance? A punch or a kick is a limb that reaches forward by half its length or more.
const [turns, kept] = [[] as number[], [] as number[]];
for (const take of '1_1 1_6 2_3 2_8 3_2 4_5 4_7 5_4 6_1 6_8'.split(' ')) {
  const frames = await framesOf(`gestures/precog/Seq${take}.csv`);
  const [raw, steady] = [true, false].map((isRaw) => limbsOf(frames, isRaw).filter(({ time }) => time > 0.5));
  turns.push(
    median(
      raw.flatMap(({ directions }, at) =>
        directions.map((one, limb) => angleBetween(one, steady[at].directions[limb])),
      ),
    ),
  );
  for (const limb of [0, 1, 2, 3]) {
    // The median of three frames, as one alone may be the tracker's spike.
    const peakOf = (rows: typeof raw) =>
      Math.max(...rows.slice(2).map((_, at) => median(rows.slice(at, at + 3).map(({ reaches }) => reaches[limb]))));
    if (peakOf(raw) > 0.5) kept.push(peakOf(steady) / peakOf(raw));
  }
}
report("Ten PRECOG takes, median limb direction from --raw's, worst", Math.max(...turns) / DEGREE, '°', { atMost: 8 });
report(`  share of reach that is kept, median of ${kept.length}`, median(kept), '');
report('  the least', Math.min(...kept), '', { atLeast: 0.9 });
