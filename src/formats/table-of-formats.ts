// Every file format, a row each. A row imports its reader or writer only when that is called, as some are heavy.
import type { Recording, RecordingOptions } from '../body/recording.js';
import { InputError, type Fault } from '../errors.js';
import type { Character } from '../rig/character.js';
import { fileSource, refuseEmpty, type ByteSource } from './bytes.js';
import type { OpenMotionWriter } from './motion-writer.js';
import { peekText } from './text.js';
import { isBareCsv } from './training/bare-rows.js';

export interface Format {
  /** For messages. */
  readonly name: string;
  /** Its first bytes, a character each. */
  readonly signature?: RegExp;
  /** For a file with no known signature: whether text that opens so is of this format. The first row to say so has it. */
  readonly recognises?: (head: string) => boolean;
  /** `path` is where the file lies, for those that name other files. */
  readonly recording?: (source: ByteSource, options: RecordingOptions, path: string) => Promise<Recording>;
  /** A dropped file has no folder of the user's around it. */
  readonly character?: (source: ByteSource, path: string, isDropped: boolean) => Promise<Character>;
  /** Which of the two a file that can be both is meant as. By default it is a recording. */
  readonly isMeantAsCharacter?: (source: ByteSource) => Promise<boolean>;
  /** For a format that is told apart only to say what to do with it. */
  readonly refusal?: Pick<Fault, 'cause' | 'remedy'>;
  readonly writer?: { readonly extensions: readonly string[]; readonly load: () => Promise<OpenMotionWriter> };
  /** For searching folders: extensions that promise motion, and those that recordings share with other things. */
  readonly motionExtensions?: readonly string[];
  readonly sharedExtensions?: readonly string[];
}

const JSON_OPENING = /^(\{\s*["}]|\[\s*[[{\]\d"-])/;
const isXml = (head: string): boolean => /^<|<robot[\s>]/.test(head);
const topElementOf = (head: string): string | undefined => /<([\w:]+)/.exec(head.replace(/<!--[^]*?(-->|$)/g, ''))?.[1];

/** Bytes of a glTF that are searched for a mesh. Its JSON comes first. */
const GLTF_JSON_BYTES = 16 << 20;

export const FORMATS: readonly Format[] = [
  {
    name: 'ROS bag',
    signature: /^#ROSBAG/,
    motionExtensions: ['.bag'],
    recording: async (source, options) => (await import('./rosbag/recording.js')).openRosbag(source, options),
  },
  {
    name: 'MCAP',
    // A ROS 2 bag may also be SQLite, or either of the two compressed whole by Zstandard.
    signature: /^(\x89MCAP|SQLite format 3|\x28\xb5\x2f\xfd)/,
    motionExtensions: ['.mcap', '.db3'],
    recording: async (source, options) => (await import('./ros2bag/recording.js')).openRos2Bag(source, options),
    writer: { extensions: ['.mcap'], load: async () => (await import('./ros2bag/writer.js')).openMcapWriter },
  },
  {
    name: 'NumPy',
    signature: /^(\x93NUMPY|PK\cC\cD)/,
    sharedExtensions: ['.npy', '.npz'],
    recording: async (source, options) => (await import('./numpy/recording.js')).openNumpyRecording(source, options),
    writer: { extensions: ['.npz'], load: async () => (await import('./training/npz-writer.js')).openNpzWriter },
  },
  {
    name: "GMR's pickle",
    // The oldest pickles of a dictionary are text.
    signature: /^(\x80[\cB-\cE]|\(dp\d\n)/,
    sharedExtensions: ['.pkl', '.pt'],
    recording: async (source, options) => (await import('./training/pkl.js')).openPklRecording(source, options),
    writer: { extensions: ['.pkl'], load: async () => (await import('./training/pkl.js')).openPklWriter },
  },
  {
    name: 'FBX',
    signature: /^Kaydara FBX/,
    recognises: (head) => head.startsWith('; FBX'),
    motionExtensions: ['.fbx'],
    recording: async (source, options, path) => (await import('./fbx/open.js')).openFbxRecording(source, options, path),
    character: async (source, path, isDropped) =>
      (await import('./fbx/open.js')).readFbxCharacter(source, path, isDropped),
    isMeantAsCharacter: async (source) => (await import('./fbx/check.js')).holdsCharacter(source),
    writer: { extensions: ['.fbx'], load: async () => (await import('./fbx/writer.js')).openFbxWriter },
  },
  {
    name: 'video',
    // MP4 and QuickTime, WebM and Matroska, AVI.
    signature: /^(.{4}ftyp|.E\xdf\xa3|RIFF.{4}AVI)/s,
    refusal: {
      cause: 'it is a video, which is tracked in the browser',
      remedy: 'Run `standin serve` and drop it on the page. That makes a take, which every command opens.',
    },
  },
  {
    name: 'glTF',
    signature: /^glTF/,
    recognises: (head) => /^\{\s*(?=")[^]*"(asset|accessors|bufferViews|buffers|scenes)"\s*:/.test(head),
    motionExtensions: ['.vrma'],
    sharedExtensions: ['.glb', '.gltf'],
    recording: async (source, options, path) =>
      (await import('./gltf/recording.js')).openGltfRecording(source, path, options),
    character: async (source, path) => (await import('./gltf/character.js')).readGltfCharacter(source, path),
    isMeantAsCharacter: async (source) => Buffer.from(await source.read(0, GLTF_JSON_BYTES)).includes('"primitives"'),
    writer: { extensions: ['.glb'], load: async () => (await import('./gltf/glb-writer.js')).openGlbWriter },
  },
  {
    name: 'JSON',
    recognises: (head) => JSON_OPENING.test(head),
    sharedExtensions: ['.json', '.jsonl'],
    recording: async (source, options) => (await import('./json/recording.js')).openJsonRecording(source, options),
    writer: { extensions: ['.jsonl'], load: async () => (await import('./joint-states/jsonl.js')).openJsonlWriter },
  },
  {
    name: 'MJCF',
    // A URDF may hold a <mujoco> element too, further in.
    recognises: (head) => isXml(head) && topElementOf(head) === 'mujoco',
    character: async (source, path, isDropped) =>
      (await import('./mjcf/character.js')).readMjcfCharacter(source, path, isDropped),
  },
  {
    name: 'URDF',
    recognises: isXml,
    character: async (source, path, isDropped) =>
      (await import('./urdf/character.js')).readUrdfCharacter(source, path, isDropped),
  },
  {
    name: 'BVH',
    recognises: (head) => /^[ \t]*(HIERARCHY\b|ROOT[ \t]+[^\n{]*\s*\{)/im.test(head),
    motionExtensions: ['.bvh'],
    recording: async (source, options) => (await import('./bvh/recording.js')).openBvhRecording(source, options),
    character: async (source) => (await import('./bvh/character.js')).readBvhCharacter(source),
    writer: { extensions: ['.bvh'], load: async () => (await import('./bvh/writer.js')).openBvhWriter },
  },
  {
    name: 'VRM animation',
    writer: { extensions: ['.vrma'], load: async () => (await import('./gltf/vrma-writer.js')).openVrmaWriter },
  },
  {
    name: 'USD',
    writer: { extensions: ['.usda', '.usdz'], load: async () => (await import('./usd/writer.js')).openUsdWriter },
  },
  {
    name: "a robot's bare CSV",
    recognises: isBareCsv,
    recording: async (source, options) =>
      (await import('./training/bare-csv.js')).openBareCsvRecording(source, options),
  },
  // Last, as it takes any other text.
  {
    name: 'a table of joint positions',
    recognises: () => true,
    motionExtensions: ['.skeleton'],
    sharedExtensions: ['.csv', '.tsv', '.txt'],
    recording: async (source, options) => (await import('./table/recording.js')).openTableRecording(source, options),
    writer: { extensions: ['.csv'], load: async () => (await import('./joint-states/csv.js')).openCsvWriter },
  },
];

async function formatOf(source: ByteSource): Promise<Format | undefined> {
  const first = String.fromCharCode(...(await source.read(0, 32)));
  const signed = FORMATS.find(({ signature }) => signature?.test(first));
  if (signed) return signed;
  const head = (await peekText(source)).trimStart();
  // Text holds no NUL, though some exporters leave one after the last element of XML.
  const nul = head.indexOf('\0');
  const isBinary = nul >= 0 && !(isXml(head) && head.slice(0, nul).trimEnd().endsWith('>'));
  return isBinary ? undefined : FORMATS.find(({ recognises }) => recognises?.(head));
}

/** Opens a file, and finds its format by its content. `name` is for messages. */
export async function recogniseFile(path: string, name = path): Promise<{ source: ByteSource; format?: Format }> {
  const source = await fileSource(path, name);
  refuseEmpty(source);
  const format = await formatOf(source);
  if (format?.refusal) throw new InputError({ file: name, ...format.refusal });
  return { source, format };
}

/** Names the formats that open as any of these, for a remedy. */
export function formatsThatOpen(...roles: ('recording' | 'character')[]): string {
  const names = FORMATS.filter((format) => roles.some((role) => format[role])).map(({ name }) => name);
  return new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(names);
}

/** Whether a name ends as a row lists, be the file compressed or not. */
export function hasExtension(file: string, kind: 'motionExtensions' | 'sharedExtensions'): boolean {
  const name = file.toLowerCase().replace(/\.(gz|zstd)$/, '');
  return FORMATS.some((format) => format[kind]?.some((extension) => name.endsWith(extension)));
}
