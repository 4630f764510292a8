import { IDENTITY } from '../../math/rotations.js';
import type { Pose } from '../../rig/pose.js';
import { EXPRESSION_PRESETS } from '../../skin/vrm-names.js';
import { bundle } from '../udp.js';
import type { VmcAvatar } from './avatar.js';
import { ADDRESS, toUnity, unityName } from './protocol.js';

/** Expressions that are still sent, as 0, after the source has dropped them. */
const MOST_REMEMBERED = 1024;

/** Turns one performer's Poses into datagrams. */
export class VmcEncoder {
  private readonly expressions = new Set<string>();

  constructor(private readonly normalised: boolean) {}

  encode(time: number, { skeleton, originalBones, fitWeights }: VmcAvatar, pose: Pose): Uint8Array[] {
    const weights = fitWeights(pose.expressions);
    const originals = this.normalised ? undefined : originalBones;
    skeleton.update(pose);
    if (this.expressions.size > MOST_REMEMBERED) this.expressions.clear();
    for (const name of weights.keys()) this.expressions.add(name);
    const text = (value: string): { type: 'string'; value: string } => ({
      type: 'string',
      value: value.replaceAll('\0', ''),
    });
    return bundle([
      { address: ADDRESS.status, args: [{ type: 'integer', value: 1 }] },
      { address: ADDRESS.time, args: [time] },
      { address: ADDRESS.root, args: ['root', ...toUnity([0, 0, 0], IDENTITY)] },
      ...skeleton.bones.map(({ bone, parent, offset, rotation }) => {
        const normalised = { position: parent < 0 ? skeleton.hips : offset, rotation };
        const sent = originals?.get(bone)?.fromNormalised(normalised) ?? normalised;
        return { address: ADDRESS.bone, args: [unityName(bone), ...toUnity(sent.position, sent.rotation)] };
      }),
      ...[...this.expressions].map((name) => ({
        address: ADDRESS.expression,
        args: [text(EXPRESSION_PRESETS.get(name) ?? name), weights.get(name) ?? 0],
      })),
      { address: ADDRESS.applyExpressions, args: [] },
    ]);
  }
}
