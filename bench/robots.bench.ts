// How closely five humanoid robots follow a walk and a dance with no mapping file, by ../shared/judge.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openRecording } from '../src/formats/open-recording.js';
import { loadCast } from '../src/stage/cast.js';
import { mapRecording } from '../src/batch/map-recording.js';
import { report, sharedOrSkip } from './report.js';

const CLIPS = { walk: 'cmu_mb_12_01_walk', dance: 'cmu_mb_05_20_dance' };
/** With the limb errors of a slow fit that ignores feet, collisions and smoothness. */
const ROBOTS = [
  { name: 'G1', file: 'unitree/g1_29dof_rev_1_0.urdf', walk: 0.1, dance: 0.8 },
  { name: 'H1-2', file: 'unitree/h1_2.urdf', walk: 0.2, dance: 0.8 },
  { name: 'Atlas', file: 'atlas/atlas_v4_with_multisense.urdf', walk: 1, dance: 1.3 },
  { name: 'NAO', file: 'nao/nao.urdf', walk: 1.1, dance: 4.3 },
  { name: 'Talos', file: 'talos/talos_full_v2.urdf', walk: 0.7, dance: 4.5 },
];

const judge = sharedOrSkip('judge/judge.py');
const folder = mkdtempSync(join(tmpdir(), 'standin-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
const output = join(folder, 'out.csv');

for (const robot of ROBOTS) {
  const urdf = sharedOrSkip(`data/characters/urdf/${robot.file}`);
  const cast = await loadCast({ character: urdf });
  for (const clip of ['walk', 'dance'] as const) {
    const bvh = sharedOrSkip(`data/motion/bvh/${CLIPS[clip]}.bvh`);
    await mapRecording(await openRecording(bvh), cast, output);
    const score = JSON.parse(
      execFileSync('/usr/bin/python3', ['-B', judge, bvh, output, '--urdf', urdf], { encoding: 'utf8' }),
    );
    const what = `${robot.name}, ${clip}`;
    report(`${what}, limbs`, score.limb_mean_deg, '°', { atMost: robot[clip] + 3 });
    report(`${what}, trunk`, score.trunk_mean_deg, '°', { atMost: 10 });
    report(`${what}, added slide`, score.added_slide_cm_per_s, 'cm/s', { atMost: 3 });
    report(`${what}, hips' jolt over the performer's`, score.hip_jolt_ratio, '', { atMost: 2 });
    report(`${what}, samples beyond a limit`, score.outside_limits + score.over_velocity, '', { atMost: 0 });
  }
}
