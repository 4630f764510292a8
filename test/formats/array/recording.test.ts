import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { KINECT_V2, LAYOUTS } from '../../../src/body/layouts.js';
import { openRecording } from '../../../src/formats/open-recording.js';
import { scratchFolder } from '../../support/command.js';
import { needTool } from '../../support/needs.js';
import { expectPoses, framesOf, performance, SENSORS, tracked } from '../../support/tracker-files.js';

const SCRIPT = `import json, sys, numpy as np
a, smpl, names = json.load(sys.stdin)
a, t = np.array(a), np.arange(len(a)) / 25
np.save('plain.npy', a.astype('f4'))
np.save('flat.npy', a.reshape(len(a), -1))
np.save('batch.npy', np.dstack([a, np.full(a.shape[:2], 0.9)])[None])
np.save('frames-last.npy', a.transpose(1, 2, 0))
np.save('ntu.npy', np.stack([a, 0 * a]).transpose(3, 1, 2, 0))
np.save('smplx.npy', np.hstack([smpl, np.ones((len(a), 105, 3))]))
np.save('timed.npy', np.column_stack([t, a.reshape(len(a), -1)]))
np.savez('rated.npz', other=np.ones((12, 25, 3)), xyz=a, fps=25)
np.savez_compressed('named.npz', joints=a[:, ::-1], names=names[::-1], timestamps=t)
np.save('flat2d.npy', a[..., :2])
np.savez('weights.npz', bias=np.ones(5))`;

test('arrays of joint positions open with their axes in any order, as NumPy writes them', async (context) => {
  const [cwd, bodies] = [scratchFolder(), performance()];
  const smpl = tracked(
    bodies,
    LAYOUTS.find(({ name }) => name === 'smpl-22')!,
    SENSORS.zUp,
  );
  const input = JSON.stringify([tracked(bodies, KINECT_V2), smpl, KINECT_V2.joints.map(([label]) => label)]);
  execFileSync(needTool(context, 'python'), ['-c', SCRIPT], { cwd, input });
  const untimed = ['plain', 'flat', 'batch', 'frames-last', 'ntu', 'smplx'].map((name) => `${name}.npy`);
  for (const name of [...untimed, 'timed.npy', 'rated.npz', 'named.npz']) {
    const recording = await openRecording(join(cwd, name));
    expectPoses(await framesOf(recording), bodies);
    expect([name, recording.duration]).toEqual([name, expect.closeTo(11 / (untimed.includes(name) ? 30 : 25), 6)]);
  }
  await expect(openRecording(join(cwd, 'flat2d.npy'))).rejects.toThrow('2D positions');
  await expect(openRecording(join(cwd, 'weights.npz'))).rejects.toThrow('only the shapes bias (5)');
});
