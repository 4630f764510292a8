// A webcam's landmarks on the Unreal avatar, against markers. STANDIN_TRUTH names the data that truth.py describes.
import { inTwos, loadCast, mapRecording, openRecording, score, scratchFile, valuesOf } from './judge.js';
import { report, sharedOrSkip } from './report.js';

const data = process.env.STANDIN_TRUTH;
if (!data) {
  console.log('  skipped: needs STANDIN_TRUTH, the DATA of ../shared/judge/README.md');
  process.exit(0);
}
const cast = await loadCast({ character: sharedOrSkip('data/characters/gltf/ue-human-male.glb') });
const takes = ['acting3', 'freestyle1', 'freestyle2', 'freestyle3'].flatMap((take) =>
  ['1', '4'].map((camera) => ({ args: [data, `S1/${take}`, '--camera', camera], input: scratchFile('jsonl') })),
);
await inTwos(takes, ({ args, input }) => score('truth.py', ...args, '--write', input));

for (const clean of [false, true]) {
  const results = await inTwos(takes, async ({ args, input }) => {
    const output = scratchFile('glb');
    await mapRecording(await openRecording(input), cast, output, { clean });
    const figures = { ...(await score('truth.py', ...args, '--score', output)), ...(await score('looks.py', output)) };
    return { ...figures, limb_share: Number(figures.limb_deg) / Number(figures.tracker_limb_deg) };
  });
  const targets = {
    limb_share: clean ? 0.9 : 1,
    still_foot: clean ? 12 : 25,
    path_length: 1.3,
    place_error: 45,
    airborne: clean ? 5 : 8,
  };
  for (const [key, atMost] of Object.entries(targets)) {
    const mean = valuesOf(results, key).reduce((sum, value) => sum + value) / results.length;
    report(`${clean ? 'Clean' : 'Live'}: ${key}, mean of ${results.length}`, mean, '', { atMost });
  }
}
