import { readdir, stat } from 'node:fs/promises';
import { join, win32 } from 'node:path';
import { codeOf, InputError } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import { fileSource } from '../bytes.js';
import { byName } from '../file-names.js';
import type { Block, MessageLog, Topic } from '../ros/message-log.js';
import { readText } from '../text.js';
import { openLog } from './open-log.js';

/** "show_0.mcap", or from ROS 2 Lyrical on "0_show_2026_06_01-10_00_00.mcap". */
const PART = /^(?:\d+_(.*)_\d{4}_\d\d_\d\d-[\d_]+|(.*?)(?:_\d+)?)\.(?:mcap|db3)(?:\.zstd)?$/i;
/** A position in a folder is a part's index times this, plus the position in that part. */
const PART_SPAN = 2 ** 38;

/** The parts that metadata.yaml lists; none if it is missing or damaged. */
async function listedParts(folder: string): Promise<string[]> {
  const { parse } = await import('yaml');
  try {
    const text = await readText(await fileSource(join(folder, 'metadata.yaml')), LIMITS.settingsBytes);
    const metadata = parse(text, { logLevel: 'error' }) as {
      rosbag2_bagfile_information: { relative_file_paths: string[] };
    };
    return metadata.rosbag2_bagfile_information.relative_file_paths.map((path) => win32.basename(path));
  } catch {
    return [];
  }
}

/** The files of a bag, in order. Their names come first, as a recorder that crashed has written no metadata.yaml. */
async function partsIn(folder: string): Promise<string[]> {
  const refuse = (cause: string, remedy: string): never => {
    throw new InputError({ file: folder, cause, remedy });
  };
  const names = await readdir(folder).catch((error: unknown) =>
    refuse(`it cannot be read (${codeOf(error)})`, 'Check its permissions.'),
  );
  // Playing a compressed bag leaves an unpacked copy beside it.
  const parts = names.filter((name) => PART.test(name) && !name.startsWith('.') && !names.includes(`${name}.zstd`));
  if (parts.length === 0) refuse('it is a folder with no .mcap or .db3 file, so not a ROS 2 bag', 'Name a file.');
  const bags = new Set(parts.map((name) => PART.exec(name)?.slice(1).join('')));
  if (bags.size === 1) return parts.sort(byName);
  const listed = (await listedParts(folder)).filter((name) => parts.includes(name));
  return listed.length > 0
    ? listed
    : refuse('it is a folder of several recordings, not one ROS 2 bag', 'Name one of its files.');
}

/** A ROS 2 bag's folder as one log. Only one part is open at a time, as a compressed one is held in memory. */
export async function openFolderLog(folder: string): Promise<MessageLog> {
  const parts = await partsIn(folder);
  const topics = new Map<string, Topic>();
  const warnings = new Set<string>();
  /** Each part's topics, which a seek into its middle would not meet again. */
  const known = parts.map(() => new Map<unknown, Topic>());
  let format = 'ROS 2 bag';

  async function* readPart(index: number, from: number): AsyncGenerator<Block> {
    const path = join(folder, parts[index]);
    const log = await openLog(await fileSource(path));
    format = log.format;
    for (const [key, topic] of known[index]) log.topics.set(key, topic);
    for await (const block of log.blocks(from)) {
      const next = index * PART_SPAN + Math.min(block.next, PART_SPAN - 1);
      yield { messages: block.messages, next, place: `${block.place} of ${parts[index]}` };
    }
    known[index] = log.topics;
    for (const topic of log.topics.values()) topics.set(topic.name, topic);
    for (const warning of log.warnings) warnings.add(`${parts[index]}: ${warning}`);
    if (((await stat(`${path}-wal`).catch(() => undefined))?.size ?? 0) > 0)
      warnings.add(`${parts[index]}: its last messages are still in its -wal file; "ros2 bag reindex" brings them in`);
  }

  async function* blocks(from = 0): AsyncGenerator<Block> {
    const first = Math.floor(from / PART_SPAN);
    for (let index = first; index < parts.length; index++) {
      try {
        yield* readPart(index, index === first ? from % PART_SPAN : 0);
      } catch (error) {
        // A recorder that crashes just after starting a new part leaves it without a header.
        if (!(error instanceof InputError) || index === 0) throw error;
        warnings.add(`${parts[index]} was left out: ${error.fault.cause}`);
      }
    }
  }
  return {
    name: folder,
    get format() {
      return format;
    },
    topics,
    warnings,
    blocks,
  };
}
