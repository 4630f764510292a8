import { InputError } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import { memorySource, readWhole, startsWith, type ByteSource } from '../bytes.js';
import type { Block, LoggedMessage, MessageLog } from '../ros/message-log.js';
import { unpackChunk } from '../ros/unpack.js';
import { isZstd, loadZstd, zstdBound } from '../ros/zstd.js';
import { openDb3Log } from './db3-log.js';
import { McapLog } from './mcap-log.js';

/** One file of a ROS 2 bag. rosbag2 may have compressed the whole file, or each message. */
export async function openLog(packed: ByteSource): Promise<MessageLog> {
  const source = isZstd(await packed.read(0, 4)) ? await unpackFile(packed) : packed;
  const head = await source.read(0, 16);
  const isMcap = startsWith(head, '\x89MCAP');
  if (!isMcap && !startsWith(head, 'SQLite format 3')) {
    const cause = source.size === 0 ? 'the file is empty' : 'it is neither MCAP nor SQLite, so not a ROS 2 bag';
    throw new InputError({ file: source.name, cause, remedy: 'Record or copy it again.' });
  }
  const log = isMcap ? new McapLog(source) : await openDb3Log(source);
  const { name, format, topics, warnings } = log;
  return { name, format, topics, warnings, blocks: (from) => unpackMessages(log.blocks(from), name) };
}

async function unpackFile(source: ByteSource): Promise<ByteSource> {
  const packed = await readWhole(source);
  const [file, remedy] = [source.name, 'Unpack it with "zstd -d", and name the result.'];
  const bound = zstdBound(packed);
  if (bound > LIMITS.wholeFileBytes) {
    throw new InputError({ file, cause: `it unpacks to more than ${LIMITS.wholeFileBytes >> 20} MiB`, remedy });
  }
  const unpack = await loadZstd();
  try {
    return memorySource(file, unpack(packed, bound));
  } catch {
    throw new InputError({ file, cause: 'its zstd data is damaged', remedy: 'Copy it again.' });
  }
}

/** No serialised message opens as a zstd frame does, so the bag's metadata is not needed to tell. */
async function* unpackMessages(blocks: AsyncIterable<Block>, file: string): AsyncGenerator<Block> {
  for await (const block of blocks) {
    const messages: LoggedMessage[] = [];
    for (const message of block.messages) {
      const { data } = message;
      const content = isZstd(data) && (await unpackChunk('zstd', data, zstdBound(data), { file, place: block.place }));
      messages.push(content ? { ...message, data: content } : message);
    }
    yield { ...block, messages };
  }
}
