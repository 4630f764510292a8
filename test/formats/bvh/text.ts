import { Euler, Quaternion } from 'three';
import { memorySource } from '../../../src/formats/bytes.js';
import { openBvhRecording } from '../../../src/formats/bvh/recording.js';
import { childrenOf } from '../../../src/rig/rig.js';

/** A BVH file for poses of a Rig from test/support/rigs.ts: centimetres, Y up. three.js works out its angles. */
export function bvhText(rig, poses, { orderOf = (_node) => 'ZXY', positions = 'root' } = {}) {
  const children = childrenOf(rig);
  const inFile = (flat, node) => [1, 2, 0].map((axis) => flat[node * 3 + axis] * 100);
  const columns = [];
  const moves = (node) => node === 0 || positions !== 'root';
  const block = (node) => {
    columns.push(node);
    const channels = (moves(node) ? ['X', 'Y', 'Z'] : []).map((axis) => `${axis}position`);
    channels.push(
      ...orderOf(node)
        .split('')
        .map((axis) => `${axis}rotation`),
    );
    return [
      `${node === 0 ? 'ROOT' : 'JOINT'} ${rig.names[node]}`,
      '{',
      `OFFSET ${inFile(rig.restTranslations, node)
        .map((value) => value.toFixed(3))
        .join(' ')}`,
      `CHANNELS ${channels.length} ${channels.join(' ')}`,
      ...(children[node].length > 0 ? children[node].flatMap(block) : ['End Site', '{', 'OFFSET 0 0 0', '}']),
      '}',
    ];
  };
  const hierarchy = block(0);
  const rows = poses.map((pose) =>
    columns
      .flatMap((node) => {
        const [x, y, z, w] = pose.rotations.subarray(node * 4);
        const euler = new Euler().setFromQuaternion(new Quaternion(y, z, x, w), orderOf(node));
        const rest = inFile(rig.restTranslations, node);
        const place = inFile(pose.translations, node).map(
          (value, axis) => value - (positions === 'add' ? rest[axis] : 0),
        );
        const angles = orderOf(node)
          .toLowerCase()
          .split('')
          .map((axis) => (euler[axis] * 180) / Math.PI);
        return [...(moves(node) ? place : []), ...angles].map((value) => value.toFixed(6));
      })
      .join(' '),
  );
  return ['HIERARCHY', ...hierarchy, 'MOTION', `Frames: ${poses.length}`, 'Frame Time: 0.04', ...rows, ''].join('\n');
}

export async function readBvh(content, options = {}) {
  const recording = await openBvhRecording(memorySource('take.bvh', content), options);
  const frames = [];
  for await (const frame of recording.frames()) frames.push(frame);
  return { recording, frames };
}
