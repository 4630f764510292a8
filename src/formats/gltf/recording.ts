import { DEFAULT_FPS, type Recording, type RecordingOptions } from '../../body/recording.js';
import { InputError, suggestName } from '../../errors.js';
import { recordingFromClip } from '../../recognise/humanoid/clip-recording.js';
import type { ByteSource } from '../bytes.js';
import { NotARecording } from '../not-a-recording.js';
import { readRigged } from './character.js';
import { createClip, readChannels } from './clip.js';
import { graftClip } from './graft.js';
import type { GltfJson } from './json.js';
import { readAsset } from './read-asset.js';

/**
 * By default the last, as our own exports put theirs last; but not a still pose that follows a real animation. In a VRM
 * animation it is the first, as that format says.
 */
function chooseAnimation(json: GltfJson, names: readonly string[], wanted: string | undefined, file: string): number {
  if (names.length === 0) {
    throw new NotARecording({ file, cause: 'it holds no animation', remedy: 'To move it, name it with --character.' });
  }
  if (wanted === undefined) {
    if (json.extensions?.VRMC_vrm_animation) return 0;
    const moving = json.animations.findLastIndex(({ samplers }) =>
      samplers.some(({ input }) => json.accessors[input].count > 2),
    );
    return moving < 0 ? names.length - 1 : moving;
  }
  const index = names.includes(wanted) || !/^\d+$/.test(wanted) ? names.indexOf(wanted) : Number(wanted);
  if (index >= 0 && index < names.length) return index;
  throw new InputError({ file, cause: `it has no animation "${wanted}"`, remedy: suggestName(wanted, names) });
}

/** Opens an animated glTF, GLB or VRM animation, or whatever `read` makes one of, as motion. */
export async function openGltfRecording(
  source: ByteSource,
  path: string,
  options: RecordingOptions,
  read = readAsset,
): Promise<Recording> {
  const file = source.name;
  // A missing texture does not matter to the motion.
  const { asset, document, tree, whole, format } = await readRigged(await read(source, path, () => {}), file);
  const { json } = asset;
  const names = json.animations.map(({ name }, index) => name || String(index));
  const index = chooseAnimation(json, names, options.animation, file);
  const channels = readChannels(json, document, index, tree, file);
  if (channels.length === 0) {
    const remedy = 'Export it again with its skeleton animated, or choose another with --animation.';
    throw new InputError({ file, cause: `its animation "${names[index]}" moves no joint`, remedy });
  }
  const unasked = options.animation === undefined && names.length > 1;
  const chosen = `${file}: it has ${names.length} animations, and "${names[index]}" plays. Choose another with --animation.`;
  const clip = createClip(json, tree, channels, options.fps ?? DEFAULT_FPS, file);
  return recordingFromClip(graftClip(clip, whole), {
    name: file,
    format,
    declaredBones: whole.declaredBones,
    warnings: unasked ? [chosen] : [],
    assumed: { animation: names[index], ...(names.length > 1 && { animations: names.join(', ') }) },
  });
}
