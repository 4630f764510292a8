import { DEFAULT_FPS } from '../../body/recording.js';
import type { Character } from '../../rig/character.js';
import type { Clip } from '../../rig/clip.js';
import { readRigged } from './character.js';
import { createClip, readChannels } from './clip.js';
import { decodeGlb } from './container.js';
import { graftClip } from './graft.js';

/** The animations in a character's own file that move it, with Poses of its Rig. None for a robot. */
export async function ownAnimations({ name: file, looks, rig }: Character): Promise<{ name: string; clip: Clip }[]> {
  if (looks.kind !== 'gltf') return [];
  const { asset, document, tree, whole } = await readRigged(decodeGlb(looks.glb, file), file);
  return asset.json.animations.flatMap(({ name }, index) => {
    const channels = readChannels(asset.json, document, index, tree, file);
    if (channels.length === 0) return [];
    const clip = graftClip(createClip(asset.json, tree, channels, DEFAULT_FPS, file), whole);
    return [{ name: name || String(index), clip: { ...clip, rig } }];
  });
}
