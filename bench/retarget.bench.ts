import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { execFileSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import * as THREE from 'three';
import { BVHLoader } from 'three/addons/loaders/BVHLoader.js';
import { retarget } from 'three/addons/utils/SkeletonUtils.js';
import { loadInThree } from '../test/support/gltf.js';
import { report, sharedOrSkip } from './report.js';

// The built code, since tsx's own transform slows calls between modules.
const { openRecording } = await import('../dist/formats/open-recording.js');
const { Animator } = await import('../dist/pipeline/animator.js');
const { Measures } = await import('../dist/tracking/measures.js');
const { loadCast } = await import('../dist/stage/cast.js');
const { mapRecording } = await import('../dist/batch/map-recording.js');

const motions = sharedOrSkip('data/motion/bvh');
const characters = sharedOrSkip('data/characters');

/** Both sides start from a posed source and end with the character's local rotations. */
async function compareSpeed(motion: string, avatar: string) {
  const cast = await loadCast({ character: join(characters, avatar) });
  const { character } = cast;
  const recording = await openRecording(join(motions, motion));
  const bodies = [];
  for await (const frame of recording.frames()) bodies.push(frame.bodies[0]);
  const measures = new Measures();
  const animator = new Animator(cast, measures, { raw: false });
  const animate = (index: number) => {
    measures.update(bodies[index % bodies.length], recording.duration / (bodies.length - 1));
    animator.move(0);
  };

  const { skeleton, clip } = new BVHLoader().parse(readFileSync(join(motions, motion), 'utf8'));
  const mixer = new THREE.AnimationMixer(skeleton.bones[0]);
  for (const track of clip.tracks) track.name = track.name.replace(/^.*:/, '');
  for (const bone of skeleton.bones) bone.name = bone.name.replace(/^.*:/, '');
  mixer.clipAction(clip).play();
  mixer.setTime(1);
  skeleton.bones[0].updateMatrixWorld(true);
  const target = (await loadInThree(character.looks.glb)).gltf.scene.getObjectByProperty('isSkinnedMesh', true);
  const names = Object.fromEntries(target.skeleton.bones.map(({ name }) => [name, name.replace(/^mixamorig:?/, '')]));
  const options = { names, hip: 'Hips' };

  const microseconds = (frames: number, frame: (index: number) => void) => {
    const start = performance.now();
    for (let index = 0; index < frames; index++) frame(index);
    return ((performance.now() - start) * 1000) / frames;
  };
  let [ours, theirs] = [Infinity, Infinity];
  for (let run = 0; run < 60; run++) {
    ours = Math.min(ours, microseconds(bodies.length, animate));
    theirs = Math.min(
      theirs,
      microseconds(40, () => retarget(target, skeleton, options)),
    );
  }
  report(`${motion} on ${basename(avatar)}, a frame`, ours, 'µs');
  report("  over SkeletonUtils.retarget's", ours / theirs, '', { atMost: 0.25 });
}

await compareSpeed('cmu_mb_12_01_walk.bvh', 'gltf/mixamo-sample-rig.glb');
await compareSpeed('mixamo_freebvh.bvh', 'gltf/mixamo-sample-rig.glb');
await compareSpeed('cmu_mb_12_01_walk.bvh', 'gltf/rpm-brunette-t.glb');

const AVATARS = [
  ...['mixamo-sample-rig', 'rigify-human-addon-animations', 'rpm-brunette-t', 'ue-human-male', 'vroid-talkinghead'].map(
    (name) => `gltf/${name}.glb`,
  ),
  ...['cool_loops', 'cryptovoxels', 'sphere', 'VRMC_vrm_expressions_isBinary_Overrides'].map(
    (name) => `vrm/${name}.vrm`,
  ),
];
const TARGETS = { limb_mean_deg: 2, limb_p95_deg: 6, trunk_mean_deg: 10, added_slide_cm_per_s: 1 };
// One process for all pairs: loading SciPy takes longer than judging.
const JUDGE_ALL = `
import functools, json, sys
sys.path.insert(0, sys.argv[1])
from judge import Path, np, read_bvh, read_gltf, score_motion
source, tables = functools.cache(read_bvh), [Path(sys.argv[1], "landmarks.tsv")]
pairs = json.load(sys.stdin)
print(json.dumps([score_motion(source(Path(a)), read_gltf(Path(b)), np.array([0, 1, 0]), tables) for a, b in pairs]))`;

const folder = mkdtempSync(join(tmpdir(), 'standin-'));
const recordings = await Promise.all(readdirSync(motions).map((name) => openRecording(join(motions, name))));
const pairs: string[][] = [];
const mapping = join(folder, 'plain.yaml');
writeFileSync(mapping, 'version: 1\nbody: { solid: false }');
for (const avatar of AVATARS) {
  const cast = await loadCast({ character: join(characters, avatar), mapping });
  for (const recording of recordings.filter(({ duration }) => duration > 1)) {
    pairs.push([recording.name, join(folder, `${pairs.length}.glb`)]);
    await mapRecording(recording, cast, pairs[pairs.length - 1][1]);
  }
}
const scores: Record<string, number | null>[] = JSON.parse(
  execFileSync('/usr/bin/python3', ['-B', '-c', JUDGE_ALL, sharedOrSkip('judge')], {
    input: JSON.stringify(pairs),
    encoding: 'utf8',
  }),
);
rmSync(folder, { recursive: true });
for (const [figure, atMost] of Object.entries(TARGETS)) {
  const values = scores.flatMap((score) => score[figure] ?? []);
  report(`${figure}, mean of ${values.length} pairs`, values.reduce((sum, value) => sum + value) / values.length, '');
  report(`${figure}, worst pair`, Math.max(...values), '', { atMost });
}
const walks = scores.filter((_, pair) => /walk/i.test(basename(pairs[pair][0])));
report('lean_deg, worst walk', Math.max(...walks.map((score) => score.lean_deg ?? 0)), '');
