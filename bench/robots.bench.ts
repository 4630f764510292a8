// How closely five humanoid robots follow a walk, a dance and lying down with no mapping file, by ../shared/judge.
import { loadCast, mapRecording, openRecording, score, scratchFile } from './judge.js';
import { report, sharedOrSkip } from './report.js';

const CLIPS = { walk: 'cmu_mb_12_01_walk', dance: 'cmu_mb_05_20_dance', lying: 'accad_Male1_A8_CrouchToLie' };
/** With the limb errors of a slow fit that ignores feet, collisions and smoothness. */
const ROBOTS = [
  { name: 'G1', file: 'unitree/g1_29dof_rev_1_0.urdf', walk: 0.1, dance: 0.8 },
  { name: 'H1-2', file: 'unitree/h1_2.urdf', walk: 0.2, dance: 0.8 },
  { name: 'Atlas', file: 'atlas/atlas_v4_with_multisense.urdf', walk: 1, dance: 1.3 },
  { name: 'NAO', file: 'nao/nao.urdf', walk: 1.1, dance: 4.3 },
  { name: 'Talos', file: 'talos/talos_full_v2.urdf', walk: 0.7, dance: 4.5 },
];

async function follow(cast, clip: keyof typeof CLIPS, urdf: string, clean = false) {
  const [bvh, output] = [sharedOrSkip(`data/motion/bvh/${CLIPS[clip]}.bvh`), scratchFile('csv')];
  await mapRecording(await openRecording(bvh), cast, output, { clean });
  return (await score('judge.py', bvh, output, '--urdf', urdf)) as Record<string, number>;
}

for (const robot of ROBOTS) {
  const urdf = sharedOrSkip(`data/characters/urdf/${robot.file}`);
  const cast = await loadCast({ character: urdf });
  for (const clip of ['walk', 'dance', 'lying'] as const) {
    const [figures, what] = [await follow(cast, clip, urdf), `${robot.name}, ${clip}`];
    const upright = (atMost: number) => (clip === 'lying' ? undefined : { atMost });
    report(`${what}, limbs`, figures.limb_mean_deg, '°', upright(robot[clip] + 3));
    report(`${what}, trunk`, figures.trunk_mean_deg, '°', upright(10));
    report(`${what}, added slide`, figures.added_slide_cm_per_s, 'cm/s', upright(3));
    report(`${what}, hips' jolt over the performer's`, figures.hip_jolt_ratio, '', { atMost: 2 });
    report(`${what}, samples beyond a limit`, figures.outside_limits + figures.over_velocity, '', { atMost: 0 });
    if (robot.name !== 'G1') continue;
    report(`${what}, jolt with --clean`, (await follow(cast, clip, urdf, true)).hip_jolt_ratio, '', { atMost: 1.3 });
  }
}

const urdf = sharedOrSkip('samples/g1/g1.urdf');
for (const [format, character] of Object.entries({ URDF: urdf, MJCF: sharedOrSkip('samples/mjcf/mjlab_g1.xml') }))
  report(
    `Meshed G1 from its ${format}, walk, limbs`,
    (await follow(await loadCast({ character }), 'walk', urdf)).limb_mean_deg,
    '°',
  );
