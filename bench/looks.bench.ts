// What an audience sees, by looks.py and physics.py of ../shared/judge. An argument picks the rows that contain it.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { mapRecording } from '../src/batch/map-recording.js';
import { openRecording } from '../src/formats/open-recording.js';
import { loadCast } from '../src/stage/cast.js';
import { report, sharedOrSkip } from './report.js';

const motion = (folder: string, names: string[]) => names.map((name) => sharedOrSkip(`data/motion/${folder}/${name}`));
const characters = (folder: string, names: string[]) =>
  names.map((name) => sharedOrSkip(`data/characters/${folder}/${name}`));

const WALKS = motion('bvh', ['cmu_mb_12_01_walk.bvh', 'accad_Male1_B3_Walk.bvh', 'bandai_walk_normal.bvh']);
const [DANCE, LYING] = motion('bvh', ['cmu_mb_05_20_dance.bvh', 'accad_Male1_A8_CrouchToLie.bvh']);
const CRAWL = sharedOrSkip('samples/bvh/accad_Male1_A11_CrawlForward.bvh');
const BAGS = motion('rosbag', ['openni_gaurav_user1.bag', 'openni_gaurav_user2.bag']);
const KINECT = motion('kinect', readdirSync(sharedOrSkip('data/motion/kinect')));
const PRECOG = motion(
  'gestures/precog',
  '1_1 1_6 2_3 2_8 3_2 4_5 4_7 5_4 6_1 6_8'.split(' ').map((take) => `Seq${take}.csv`),
);
const TOUCHES = [sharedOrSkip('judge/touches.jsonl')];

const TUNED = [
  ...characters('gltf', ['ue-human-male.glb', 'rpm-brunette-t.glb']),
  ...characters('vrm', ['cryptovoxels.vrm']),
];
const OTHERS = characters('gltf', ['mixamo-sample-rig.glb', 'rigify-human-addon-animations.glb']);
const CHUNKY = [sharedOrSkip('samples/characters/KayKit-Knight.glb'), ...characters('vrm', ['cool_loops.vrm'])];
const FOX = characters('gltf', ['Fox-reexport.glb']);
const SOLO = characters('urdf', ['example-robot-data/robots/solo_description/robots/solo.urdf']);
const G1 = [sharedOrSkip('samples/g1/g1.urdf')];

/** Each key picks the scorer's figures that contain it. The worst of them has this target. */
const BIPED = { slide: 3, drag: 10, sunk_p99: 1, airborne: 3 };
const CREATURE = { slide: 5, drag: 15, sunk_p99: 1.5, airborne: 3 };
const SOLID = { self_pct: 1, sunk_pct: 1, hover_pct: 5 };
const TRACKED = [...BAGS, ...KINECT, ...PRECOG];
const ROWS: [string, string[], string[], Record<string, number>][] = [
  ['The stand, walks and bags', ['stand'], [...WALKS, ...BAGS], CREATURE],
  ['Fox, walks', FOX, WALKS, CREATURE],
  ['Solo, walks', SOLO, WALKS, CREATURE],
  ['Fox and Solo, dance', [...FOX, ...SOLO], [DANCE], { slide: 10 }],
  ['Tuned avatars, walks', TUNED, WALKS, BIPED],
  ['Other avatars, walks', OTHERS, WALKS, BIPED],
  ['Chunky avatars, walks', CHUNKY, WALKS, BIPED],
  ['G1, walks', G1, WALKS, { slide: 3, drag: 10, ...SOLID }],
  ['G1, dance, lying and crawl', G1, [DANCE, LYING, CRAWL], SOLID],
  ['Adult avatars, touches', [...TUNED, ...OTHERS], TOUCHES, { buried: 5, gap: 2 }],
  ['Chunky avatars, touches', CHUNKY, TOUCHES, { buried: 20, gap: 5 }],
  ['Trackers, live', TUNED.slice(0, 1), TRACKED, { knee_back: 1, pops: 6, slide: 3, sunk_p99: 1, buried: 2 }],
  ['Trackers, clean', TUNED.slice(0, 1), TRACKED, { knee_back: 1, pops: 3, slide: 1.5, sunk_p99: 1 }],
];

const python = `${process.env.STANDIN_TOOLS ?? fileURLToPath(new URL('../.tools', import.meta.url))}/bin/python`;
const folder = mkdtempSync(join(tmpdir(), 'standin-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

for (const [row, cast, clips, targets] of ROWS.filter(([name]) => name.includes(process.argv[2] ?? ''))) {
  const figures: [string, unknown][] = [];
  for (const character of cast) {
    const [loaded, isRobot] = [await loadCast({ character }), cast === G1];
    const output = join(folder, isRobot ? 'out.csv' : 'out.glb');
    const scorer = isRobot ? [sharedOrSkip('judge/physics.py'), character] : [sharedOrSkip('judge/looks.py')];
    for (const clip of clips) {
      const options = { clean: row.endsWith('clean'), resample: isRobot ? 30 : undefined };
      await mapRecording(await openRecording(clip), loaded, output, options);
      const flags = clips === TOUCHES ? ['--touches'] : [];
      figures.push(
        ...Object.entries(JSON.parse(execFileSync(python, ['-B', ...scorer, output, ...flags], { encoding: 'utf8' }))),
      );
    }
  }
  for (const [key, atMost] of Object.entries(targets)) {
    const values = figures.flatMap(([name, value]) => (name.includes(key) && typeof value === 'number' ? value : []));
    report(`${row}: ${key}, worst of ${values.length}`, Math.max(...values), '', { atMost });
  }
}
