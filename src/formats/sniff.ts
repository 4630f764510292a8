import { InputError } from '../errors.js';
import { startsWith, type ByteSource } from './bytes.js';
import { peekText } from './text.js';

export type FileKind = 'rosbag' | 'ros2bag' | 'gltf' | 'bvh' | 'xml' | 'json' | 'text' | 'binary';

const MAGIC: readonly (readonly [string, FileKind])[] = [
  ['#ROSBAG', 'rosbag'],
  ['\x89MCAP', 'ros2bag'],
  // Zstandard: a ROS 2 bag that was compressed whole. Its reader looks inside.
  ['\x28\xb5\x2f\xfd', 'ros2bag'],
  ['SQLite format 3', 'ros2bag'],
  ['glTF', 'gltf'],
];

/** What a file is, by its content. */
export async function sniff(source: ByteSource): Promise<FileKind> {
  const head = await source.read(0, 32);
  const known = MAGIC.find(([magic]) => startsWith(head, magic));
  if (known) return known[1];
  const text = (await peekText(source)).trimStart();
  if (text.startsWith('Kaydara FBX') || text.startsWith('; FBX')) {
    throw new InputError({
      file: source.name,
      cause: 'it is an FBX file, which Standin does not read',
      remedy:
        'Convert it to GLB: in Blender, File > Import > FBX, then File > Export > glTF 2.0; or run FBX2glTF --binary.',
    });
  }
  if (text.includes('\0')) return 'binary';
  if (/^(\{\s*["}]|\[\s*[[{\]\d"-])/.test(text)) {
    return /"(asset|accessors|bufferViews|buffers|scenes)"\s*:/.test(text) && text.startsWith('{') ? 'gltf' : 'json';
  }
  if (text.startsWith('<') || /<robot[\s>]/.test(text)) return 'xml';
  return /^[ \t]*(HIERARCHY\b|ROOT[ \t]+[^\n{]*\s*\{)/im.test(text) ? 'bvh' : 'text';
}
