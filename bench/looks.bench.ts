// What an audience sees, by looks.py, physics.py and judge.py. An argument picks the rows that contain it.
import { readdirSync, writeFileSync } from 'node:fs';
import { resample } from '../src/body/resample.js';
import { HEXAPOD_URDF } from './hexapod.js';
import {
  inTwos,
  loadCast,
  mapRecording,
  openRecording,
  Pipeline,
  reportWorst,
  score,
  scratchFile,
  type Figures,
} from './judge.js';
import { sharedOrSkip, type Target } from './report.js';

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
const [HEXAPOD, PLAIN] = [scratchFile('urdf'), scratchFile('yaml')];
writeFileSync(HEXAPOD, HEXAPOD_URDF);
writeFileSync(PLAIN, 'version: 1\nbody: { solid: false }');

/** Each key picks the scorers' figures that contain it, and gives the target for the worst. A number is a most. */
type Targets = Record<string, number | Target | undefined>;
const FEET = { slide_cm: 3, drag: 10, sunk_p99: 1, airborne: 3 };
const BIPED = { ...FEET, hip_jolt: 1.5 };
const CREATURE = { ...FEET, slide_cm: 5, drag: 15, sunk_p99: 1.5 };
const SOLID = { self_pct: 1, sunk_pct: 1, hover_pct: 5 };
const TRACKED = [...BAGS, ...KINECT, ...PRECOG];
const ROWS: [string, string[], string[], Targets][] = [
  ['The stand, walks', ['stand'], WALKS, { ...CREATURE, feet_down: { atLeast: 1.5 }, distance: { atLeast: 0.3 } }],
  ['The stand, bags', ['stand'], BAGS, { ...CREATURE, feet_down: { atLeast: 2 } }],
  ['Fox, walks', FOX, WALKS, CREATURE],
  ['Solo, walks', SOLO, WALKS, CREATURE],
  ['Hexapod, walks', [HEXAPOD], WALKS, CREATURE],
  ['Creatures, dance', [...FOX, ...SOLO, HEXAPOD], [DANCE], { slide_cm: 10 }],
  ['Tuned avatars, walks', TUNED, WALKS, { ...BIPED, limb_mean: 6, buried: 2 }],
  ['Other avatars, walks', OTHERS, WALKS, { ...BIPED, limb_mean: 6, buried: 2 }],
  ['Chunky avatars, walks', CHUNKY, WALKS, { ...BIPED, limb_mean: undefined }],
  ['Adult avatars, lying and crawl', TUNED, [LYING, CRAWL], { limb_mean: 8, sunk_p99: undefined }],
  ['G1, walks', G1, WALKS, { slide_cm: 3, drag: 10, ...SOLID, spike: undefined }],
  ['G1, dance, lying and crawl', G1, [DANCE, LYING, CRAWL], SOLID],
  ['Adult avatars, touches', [...TUNED, ...OTHERS], TOUCHES, { buried: 5, gap: 2, clap_crossed: 0 }],
  ['Chunky avatars, touches', CHUNKY, TOUCHES, { buried: 20, gap: 5 }],
  ['Trackers, live', TUNED.slice(0, 1), TRACKED, { knee_back: 1, pops: 6, slide_cm: 3, sunk_p99: 1, buried: 2 }],
  ['Trackers, not solid', TUNED.slice(0, 1), TRACKED, { pops: undefined, buried: undefined }],
  ['Trackers, clean', TUNED.slice(0, 1), TRACKED, { knee_back: 1, pops: 3, slide_cm: 1.5, sunk_p99: 1 }],
];

/** How far the character goes, over how far the performer does. */
async function distanceShare(recording, cast) {
  const pipeline = new Pipeline(cast, { kind: recording.kind });
  const places: number[][] = [];
  for await (const frame of recording.frames()) {
    const [{ body, pose }] = pipeline.process(frame);
    if (frame.time > 0.3) places.push([pose.rootPosition[0], pose.rootPosition[1], ...body.joints[0].position]);
  }
  const [x, y, ownX, ownY] = places[0].map((start, at) => places.at(-1)![at] - start);
  return Math.hypot(x, y) / Math.hypot(ownX, ownY);
}

for (const [row, cast, clips, targets] of ROWS.filter(([name]) => name.includes(process.argv[2] ?? ''))) {
  const results: Figures[] = [];
  for (const character of cast) {
    const [loaded, isRobot] = [
      await loadCast({ character, mapping: row.endsWith('not solid') ? PLAIN : undefined }),
      cast === G1,
    ];
    const scorer = isRobot ? ['physics.py', character] : ['looks.py'];
    const measure = async (clip: string) => {
      const [recording, output] = [await openRecording(clip), scratchFile(isRobot ? 'csv' : 'glb')];
      await mapRecording(isRobot ? resample(recording, 30) : recording, loaded, output, {
        clean: row.endsWith('clean'),
      });
      const seen = await score(scorer[0], ...scorer.slice(1), output, ...(clips === TOUCHES ? ['--touches'] : []));
      const { limb_mean_deg, hip_jolt_ratio } =
        'limb_mean' in targets ? await score('judge.py', clip, output) : ({} as Figures);
      return {
        ...seen,
        limb_mean_deg,
        hip_jolt_ratio,
        distance: 'distance' in targets ? await distanceShare(recording, loaded) : undefined,
      };
    };
    results.push(...(await inTwos(clips, measure)));
  }
  for (const [key, target] of Object.entries(targets))
    reportWorst(row, results, key, typeof target === 'number' ? { atMost: target } : target);
}
