// The stand, taught its own rules from 12 poses of one clip, on each of five others.
import { DEGREE, median } from '../src/math/scalars.js';
import { teachStand } from '../test/support/teaching.js';
import { report, sharedOrSkip } from './report.js';

const CLIPS = [
  ...['cmu_max_jumping_jacks', 'cmu_mb_05_20_dance', 'mixamo_freebvh', 'fair_zup_dab'].map((name) => `bvh/${name}.bvh`),
  ...['user1', 'user2'].map((user) => `rosbag/openni_gaurav_${user}.bag`),
].map((clip) => sharedOrSkip(`data/motion/${clip}`));

const [misses, gains] = [[] as number[], [] as number[]];
for (const lesson of CLIPS) {
  const student = await teachStand(lesson);
  misses.push(student.worstExample / DEGREE);
  for (const trial of CLIPS) if (trial !== lesson) gains.push((await student.tryOn(trial)).gain);
}
report('worst example', Math.max(...misses), '°', { atMost: 2 });
report(`times nearer than the mean pose, median of ${gains.length} pairs`, median(gains), '×', { atLeast: 2 });
report('the least', Math.min(...gains), '×');
