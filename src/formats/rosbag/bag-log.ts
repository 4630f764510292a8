import { LIMITS } from '../../limits.js';
import type { ByteSource } from '../bytes.js';
import { cutShortWarning, newTopic } from '../ros/message-log.js';
import type { Block, LoggedMessage, MessageLog, Topic } from '../ros/message-log.js';
import { readAhead } from '../ros/read-ahead.js';
import { refuseHugeChunk, unpackChunk } from '../ros/unpack.js';
import { MOST_HEADER_BYTES, numberField, Op, parseFields, parseHead, textField, type RecordHead } from './records.js';

export const BAG_MAGIC = '#ROSBAG V2.0\n';

/** A ROS 1 bag, read from the front. The libraries need its index, which a recorder that crashed never wrote. */
export class BagLog implements MessageLog {
  readonly name: string;
  readonly format = 'ROS 1 bag';
  readonly topics = new Map<number, Topic>();
  readonly warnings = new Set<string>();
  /** Whether the recorder closed the bag, and all of it is here. */
  private indexed = false;

  constructor(private readonly source: ByteSource) {
    this.name = source.name;
  }

  async *blocks(from = BAG_MAGIC.length): AsyncGenerator<Block> {
    const source = readAhead(this.source);
    let at = from;
    while (at < source.size) {
      const place = `byte ${at}`;
      const head = parseHead(await source.read(at, MOST_HEADER_BYTES), 0);
      if (head === 'cut') break;
      if (head === 'damaged') {
        this.warnings.add(`it is damaged at ${place}, and plays up to there`);
        return;
      }
      const compression = textField(head.fields, 'compression');
      // A chunk's sizes are filled in when it is closed. An open one runs to the end of the file.
      const isOpen =
        head.op === Op.chunk && head.dataLength === 0 && numberField(head.fields, 'size') === 0 && !this.indexed;
      const start = at + head.dataStart;
      at = isOpen ? source.size + 1 : start + head.dataLength;
      if (head.op === Op.bagHeader) {
        const index = numberField(head.fields, 'index_pos') + numberField(head.fields, 'index_pos', 1) * 2 ** 32;
        this.indexed = index > 0 && index + Math.sign(numberField(head.fields, 'conn_count')) <= source.size;
      }
      if (head.op !== Op.chunk && head.op !== Op.connection && head.op !== Op.message) continue;

      const length = Math.min(at, source.size) - start;
      const where = { file: this.name, place };
      refuseHugeChunk(length, where);
      const data = await source.read(start, length);
      const messages: LoggedMessage[] = [];
      if (head.op === Op.chunk) {
        const size = isOpen ? Math.min(LIMITS.chunkBytes, length * 255) : numberField(head.fields, 'size');
        const content = await unpackChunk(compression, data, size, where);
        const whole = content !== undefined && this.readRecords(content, messages);
        if (!whole && at <= source.size)
          this.warnings.add(`the chunk at ${place} is damaged, and the rest of it was left out`);
      } else if (at <= source.size) this.readRecord(head, data, messages);
      yield { next: at, place, messages };
    }
    if (at !== source.size || !this.indexed) this.warnings.add(cutShortWarning(`byte ${source.size}`));
  }

  /** Returns whether the chunk was whole. */
  private readRecords(chunk: Uint8Array, messages: LoggedMessage[]): boolean {
    for (let at = 0; at < chunk.length;) {
      const head = parseHead(chunk, at);
      if (typeof head === 'string') return false;
      at = head.dataStart + head.dataLength;
      if (at > chunk.length) return false;
      this.readRecord(head, chunk.subarray(head.dataStart, at), messages);
    }
    return true;
  }

  private readRecord({ op, fields }: RecordHead, data: Uint8Array, messages: LoggedMessage[]): void {
    const connection = numberField(fields, 'conn');
    const topic = this.topics.get(connection);
    if (op === Op.connection && !topic) {
      this.topics.set(connection, newTopic(textField(fields, 'topic'), textField(parseFields(data), 'type'), 'ros1'));
    } else if (op === Op.message && topic) {
      messages.push({
        topic,
        arrival: { sec: numberField(fields, 'time'), nsec: numberField(fields, 'time', 1) },
        data,
      });
    }
  }
}
