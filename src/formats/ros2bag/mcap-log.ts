import { crc32 } from 'node:zlib';
import { Opcode } from '@mcap/core';
import { LIMITS } from '../../limits.js';
import { viewOf, type ByteSource } from '../bytes.js';
import { cutShortWarning, newTopic } from '../ros/message-log.js';
import type { Block, LoggedMessage, MessageLog, Topic } from '../ros/message-log.js';
import { toRosTime } from '../../recognise/ros/messages.js';
import { readAhead } from '../ros/read-ahead.js';
import { refuseHugeChunk, unpackChunk } from '../ros/unpack.js';
import { TAKE_LIBRARY } from './take-format.js';

const MAGIC_BYTES = 8;
/** A record opens with its kind and its length. */
const HEAD_BYTES = 9;
const MESSAGE_FIELDS_BYTES = 22;
const READ = new Set<number>([
  Opcode.HEADER,
  Opcode.FOOTER,
  Opcode.SCHEMA,
  Opcode.CHANNEL,
  Opcode.MESSAGE,
  Opcode.CHUNK,
]);
const text = new TextDecoder();

/** `count` strings in a row, and where they end. Throws a RangeError beyond the record. */
function readStrings(record: Uint8Array, start: number, count: number): { strings: string[]; end: number } {
  const strings: string[] = [];
  let end = start;
  while (strings.length < count) {
    const from = end + 4;
    end = from + viewOf(record).getUint32(end, true);
    if (end > record.length) throw new RangeError('A string runs past its record.');
    strings.push(text.decode(record.subarray(from, end)));
  }
  return { strings, end };
}

const lengthAt = (bytes: Uint8Array, at: number): number => Number(viewOf(bytes).getBigUint64(at, true));

/** An MCAP file, read from the front without its summary, which a recorder that crashed never wrote. */
export class McapLog implements MessageLog {
  readonly name: string;
  readonly format = 'ROS 2 bag (MCAP)';
  readonly topics = new Map<number, Topic>();
  readonly warnings = new Set<string>();
  private readonly types = new Map<number, string>();
  private library = '';

  constructor(private readonly source: ByteSource) {
    this.name = source.name;
  }

  async *blocks(from = 0): AsyncGenerator<Block> {
    const source = readAhead(this.source);
    for (let at = Math.max(from, MAGIC_BYTES); at + HEAD_BYTES <= source.size;) {
      const where = { file: this.name, place: `byte ${at}` };
      const head = await source.read(at, HEAD_BYTES);
      if (head.length < HEAD_BYTES) break;
      const op: Opcode = head[0];
      const start = at + HEAD_BYTES;
      if (head[0] === 0) return void this.warnings.add(`it is damaged at ${where.place}, and plays up to there`);
      at = start + lengthAt(head, 1);
      const whole = at <= source.size;
      if (!READ.has(op) || !(whole || op === Opcode.CHUNK)) continue;
      const length = Math.min(at, source.size) - start;
      refuseHugeChunk(length, where);
      const record = await source.read(start, length);
      const messages: LoggedMessage[] = [];
      try {
        if (op === Opcode.FOOTER) return this.readFooter(record);
        if (op === Opcode.CHUNK) await this.readChunk(record, whole, where, messages);
        else this.readRecord(op, record, messages);
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
        if (whole) this.warnings.add(`the record at ${where.place} is damaged, and was left out`);
      }
      yield { next: at, place: where.place, messages };
    }
    this.warnings.add(cutShortWarning(`byte ${source.size}`));
  }

  private readFooter(record: Uint8Array): void {
    const hasSummary = lengthAt(record, 0) > 0;
    if (this.library === TAKE_LIBRARY && !hasSummary) this.warnings.add(cutShortWarning(`byte ${this.source.size}`));
  }

  private async readChunk(
    record: Uint8Array,
    whole: boolean,
    where: { file: string; place: string },
    messages: LoggedMessage[],
  ): Promise<void> {
    const [size, checksum] = [lengthAt(record, 16), viewOf(record).getUint32(24, true)];
    if (size > LIMITS.chunkBytes * 16) throw new RangeError('The size is damaged.');
    const { strings, end } = readStrings(record, 28, 1);
    const chunk = await unpackChunk(strings[0], record.subarray(end + 8, end + 8 + lengthAt(record, end)), size, where);
    if (!chunk || (whole && checksum !== 0 && crc32(chunk) !== checksum)) throw new RangeError('The chunk is damaged.');
    for (let at = 0; at < chunk.length;) {
      const next = at + HEAD_BYTES + lengthAt(chunk, at + 1);
      if (next > chunk.length) throw new RangeError('A record runs past its chunk.');
      this.readRecord(chunk[at], chunk.subarray(at + HEAD_BYTES, next), messages);
      at = next;
    }
  }

  private readRecord(op: Opcode, record: Uint8Array, messages: LoggedMessage[]): void {
    const view = viewOf(record);
    if (op === Opcode.MESSAGE) {
      const topic = this.topics.get(view.getUint16(0, true));
      const arrival = toRosTime(view.getBigUint64(6, true));
      if (topic) messages.push({ topic, arrival, data: record.subarray(MESSAGE_FIELDS_BYTES) });
    } else if (op === Opcode.CHANNEL) {
      const [name, encoding] = readStrings(record, 4, 2).strings;
      const type = this.types.get(view.getUint16(2, true)) ?? 'no type';
      this.topics.set(view.getUint16(0, true), newTopic(name, type, encoding));
    } else if (op === Opcode.SCHEMA) this.types.set(view.getUint16(0, true), readStrings(record, 2, 1).strings[0]);
    else if (op === Opcode.HEADER) this.library = readStrings(record, 0, 2).strings[1];
  }
}
