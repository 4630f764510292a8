import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { runJob } from '../../src/batch/job.js';
import type { Report } from '../../src/batch/report/figures.js';
import { reportOn } from '../../src/batch/report/report.js';
import { demoRecording } from '../../src/body/demo.js';
import { rateOf } from '../../src/formats/numpy/rate.js';
import { robotRecording } from '../../src/formats/training/recording.js';
import { restingPose } from '../../src/pipeline/animator.js';
import { toSkeletonMessage } from '../../src/protocol/skeleton.js';
import { loadCast } from '../../src/stage/cast.js';
import { onHinge } from '../cli/hinge.js';
import { scratchFolder } from '../support/command.js';
import { warmStandin as standin } from '../cli/warm-command.js';
import { needShared } from '../support/needs.js';
import { withNumpy } from '../support/numpy.js';
import { bendingRightElbow, framesOf, writeScratch } from '../support/performing.js';

// prettier-ignore
const CLIPS = [
  'accad_Male1_A8_CrouchToLie', 'accad_Male1_B3_Walk', 'accad_Male1_C03_Run', 'bandai_bye_normal', 'bandai_walk_normal',
  'cmu_daz_cartwheel', 'cmu_daz_jump', 'cmu_max_jumping_jacks', 'cmu_mb_05_20_dance', 'cmu_mb_12_01_walk',
];
/** Each figure is within a fifth of the judge's, or within this margin. */
// prettier-ignore
const MARGINS = {
  limb_error_deg: 0.5, hip_jolt_ratio: 0.2, slide_cm_per_s: 0.5, drag_pct: 2, sunk_max_cm: 0.3, sunk_pct: 5, hover_pct: 3,
  self_max_cm: 0.5, self_pct: 15, off_balance_pct: 10,
};

test("G1's report agrees with the judge, which measures in MuJoCo, on ten clips", async (context) => {
  const [folder, robot] = [scratchFolder(), needShared(context, 'samples/g1/g1.urdf')];
  const cast = await loadCast({ character: robot });
  const reports: Report[] = [];
  for (const clip of CLIPS) {
    const job = { input: needShared(context, `data/motion/bvh/${clip}.bvh`), output: join(folder, `${clip}.csv`) };
    await runJob({ ...job, mapOptions: { end: 4 } }, cast, { onReport: (report) => reports.push(report) });
  }
  const judged = await withNumpy(
    context,
    folder,
    `import pathlib, sys
sys.dont_write_bytecode = True
shared, robot = pathlib.Path(${JSON.stringify(needShared(context, '.'))}), pathlib.Path(${JSON.stringify(robot)})
sys.path.append(str(shared / 'judge'))
import judge, kinematics, physics
model, rows = physics.load_robot(robot), []
for clip in ${JSON.stringify(CLIPS)}:
    output, source = pathlib.Path(clip + '.csv'), kinematics.read_bvh(shared / f'data/motion/bvh/{clip}.bvh')
    times, poses = physics.load_motion(model, output)
    stride = max(1, round(1 / 30 / times[1]))
    poses = poses[times >= 0.3][::stride]
    row = physics.score(physics.trace(model, poses), poses, times[1] * stride)
    result = kinematics.read_joint_states(output, kinematics.Urdf(robot))
    row |= judge.score_motion(source.at(source.times[:len(times)]), result, np.array([0, 0, 1]), [shared / 'judge/landmarks.tsv'])
    rows.append(row | dict(limb_error_deg=row['limb_mean_deg']))
print(json.dumps(rows))`,
  );
  reports.forEach(({ figures }, clip) => {
    for (const [name, margin] of Object.entries(MARGINS) as [keyof typeof MARGINS, number][]) {
      const expected = judged[clip][name] ?? 0;
      const message = `${CLIPS[clip]}: ${name} is ${figures[name]}, against ${expected}`;
      expect.soft(Math.abs((figures[name] ?? 0) - expected), message).toBeLessThan(Math.max(expected / 5, margin));
    }
  });
});

test('a robot that is pushed under the floor and dragged has those moments, at their times', async () => {
  const cast = await loadCast();
  const { values, rootPosition, rootRotation } = restingPose(cast);
  const position = (frame: number) =>
    Float64Array.of(Math.max(0, frame - 75) / 30, 0, rootPosition[2] - (frame >= 30 && frame <= 45 ? 0.05 : 0));
  const base = { position, rotation: () => Float64Array.from(rootRotation), isWFirst: false };
  const motion = { frameCount: 91, rate: rateOf(new Map(), '', {}), joints: () => values, base };
  const { figures, moments } = await reportOn(robotRecording('pushed', '', motion), cast);
  expect(moments.filter(({ kind }) => kind === 'floor' || kind === 'slide')).toEqual([
    { kind: 'floor', start: 1, end: 1.5, text: expect.stringMatching(/cm under the floor/) },
    { kind: 'slide', start: 76 / 30, end: 3, text: 'a foot slides at 100.0 cm/s' },
  ]);
  expect(figures.sunk_max_cm).toBeCloseTo(5, 0);
});

test('an avatar has the figures that need no masses or limits', async () => {
  const { figures } = await reportOn(demoRecording(), await loadCast({ character: 'mannequin' }), { end: 2 });
  expect(figures.limb_error_deg).toBeLessThan(15);
  expect(Object.keys(figures)).toContain('slide_cm_per_s');
  expect(Object.keys(figures)).not.toContain('off_balance_pct');
});

test('the table has a row for each clip, keeps those that a rerun skips, and replaces no recording', async () => {
  const [takes, clips] = [scratchFolder(), scratchFolder()];
  const take = framesOf(0.5, 10, () => [bendingRightElbow(1)]).map((frame) => JSON.stringify(toSkeletonMessage(frame)));
  for (const name of ['a;=1.jsonl', 'b.jsonl']) writeScratch(name, take.join('\n'), takes);
  writeScratch('c.bvh', 'HIERARCHY', takes);
  const [report, hinge] = [join(takes, 'report.csv'), onHinge()];
  const map = (...flags: string[]) => standin('map', takes, '-o', clips, ...hinge, '--jobs', '1', '--report', ...flags);
  expect((await map(report)).stderr).toMatch(/report.csv: 2 measured/);
  const first = readFileSync(report, 'utf8');
  expect(parse(first, { columns: true })).toMatchObject([
    { frames: '6', error: '' },
    { output: join(clips, 'b.csv'), seconds: '0.500' },
    { frames: '', error: expect.stringContaining('c.bvh') },
  ]);
  rmSync(join(clips, 'b.csv'));
  expect((await map(report, '--skip-existing')).stderr).toMatch(/Skipped 1/);
  expect(readFileSync(report, 'utf8')).toBe(first);
  expect((await map(join(takes, 'b.jsonl'))).stderr).toMatch(/both an input and the output/);
});
