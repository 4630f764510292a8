import { crc32 } from 'node:zlib';
import { McapStreamReader, Opcode, type TypedMcapRecords } from '@mcap/core';
import { InputError } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import { viewOf, type ByteSource } from '../bytes.js';
import { cutShortWarning, newTopic } from '../ros/message-log.js';
import type { Block, LoggedMessage, MessageLog, Topic } from '../ros/message-log.js';
import { toRosTime } from '../../recognise/ros/messages.js';
import { readAhead } from '../ros/read-ahead.js';
import { refuseHugeChunk, unpackChunk } from '../ros/unpack.js';
import { TAKE_LIBRARY } from './take-format.js';

const MAGIC_BYTES = 8;
const CHECKED_BYTES = 1 << 20;
/** A record opens with its kind and its length. */
const HEAD_BYTES = 9;
/** A message's channel, its time of arrival and its data start at these bytes. */
const MESSAGE = { channel: 9, arrival: 15, data: 31 };
const READ = [
  Opcode.HEADER,
  Opcode.FOOTER,
  Opcode.SCHEMA,
  Opcode.CHANNEL,
  Opcode.MESSAGE,
  Opcode.CHUNK,
  Opcode.DATA_END,
];

const lengthAt = (bytes: Uint8Array, at: number): number => Number(viewOf(bytes).getBigUint64(at, true));

/** One whole record. The library reads each alone, as it can neither start in a file's middle nor go on after damage. */
function parse<Type extends keyof TypedMcapRecords>(record: Uint8Array): TypedMcapRecords[Type] {
  const reader = new McapStreamReader({ noMagicPrefix: true, includeChunks: true });
  reader.append(record);
  return reader.nextRecord() as TypedMcapRecords[Type];
}

/** An MCAP file, read from the front without its summary, which a recorder that crashed never wrote. */
export class McapLog implements MessageLog {
  readonly format = 'ROS 2 bag (MCAP)';
  readonly topics = new Map<number, Topic>();
  readonly warnings = new Set<string>();
  private readonly types = new Map<number, string>();
  private isTake = false;
  private isChecked = false;

  constructor(
    private readonly source: ByteSource,
    readonly name = source.name,
  ) {}

  async *blocks(from = 0): AsyncGenerator<Block> {
    const source = readAhead(this.source);
    for (let at = Math.max(from, MAGIC_BYTES); at + HEAD_BYTES <= source.size;) {
      const [start, place] = [at, `byte ${at}`];
      const head = await source.read(at, HEAD_BYTES);
      if (head.length < HEAD_BYTES) break;
      const op: Opcode = head[0];
      if (head[0] === 0) return void this.warnings.add(`it is damaged at ${place}, and plays up to there`);
      at += HEAD_BYTES + lengthAt(head, 1);
      const missing = Math.max(0, at - source.size);
      if (!READ.includes(op) || missing > (op === Opcode.CHUNK ? LIMITS.chunkBytes : 0)) continue;
      refuseHugeChunk(at - start - missing, { file: this.name, place });
      const record = await source.read(start, at - start - missing);
      const messages: LoggedMessage[] = [];
      try {
        // A take has a footer at all times, and a summary once it has been closed.
        if (op === Opcode.FOOTER && (!this.isTake || lengthAt(record, HEAD_BYTES) > 0)) return;
        if (op === Opcode.FOOTER) break;
        if (op === Opcode.CHUNK) await this.readChunk(record, missing, place, messages);
        else if (op === Opcode.DATA_END) await this.checkData(parse<'DataEnd'>(record).dataSectionCrc, start);
        else this.readRecord(record, messages);
      } catch (error) {
        if (error instanceof InputError) throw error;
        if (missing === 0) this.warnings.add(`the record at ${place} is damaged, and was left out`);
      }
      yield { next: at, place, messages };
    }
    this.warnings.add(cutShortWarning(`byte ${source.size}`));
  }

  /** The checksum of all that comes before, which alone guards records outside chunks. It takes a pass, so once only. */
  private async checkData(checksum: number, end: number): Promise<void> {
    if (checksum === 0 || this.isChecked || this.warnings.size > 0) return;
    this.isChecked = true;
    let sum = 0;
    for (let at = 0; at < end; at += CHECKED_BYTES)
      sum = crc32(await this.source.read(at, Math.min(CHECKED_BYTES, end - at)), sum);
    if (sum !== checksum) this.warnings.add('its checksum is wrong, so some of its messages may be damaged');
  }

  /** A chunk that was cut is padded for the library, and then unpacked as far as it goes. */
  private async readChunk(
    record: Uint8Array,
    missing: number,
    place: string,
    messages: LoggedMessage[],
  ): Promise<void> {
    const { records, compression, uncompressedSize, uncompressedCrc } = parse<'Chunk'>(
      Buffer.concat([record], record.length + missing),
    );
    // A cut inside the chunk's own fields leaves nothing to read.
    if (records.length <= missing) return;
    if (uncompressedSize > LIMITS.chunkBytes * 16) throw new RangeError('The size is damaged.');
    const packed = records.subarray(0, records.length - missing);
    const chunk = await unpackChunk(compression, packed, Number(uncompressedSize), { file: this.name, place });
    if (!chunk || (missing === 0 && uncompressedCrc !== 0 && crc32(chunk) !== uncompressedCrc))
      throw new RangeError('The chunk is damaged.');
    for (let at = 0; at < chunk.length;) {
      const next = at + HEAD_BYTES + lengthAt(chunk, at + 1);
      if (next > chunk.length) throw new RangeError('A record runs past its chunk.');
      this.readRecord(chunk.subarray(at, (at = next)), messages);
    }
  }

  private readRecord(record: Uint8Array, messages: LoggedMessage[]): void {
    const op: Opcode = record[0];
    if (op === Opcode.MESSAGE) {
      const view = viewOf(record);
      const topic = this.topics.get(view.getUint16(MESSAGE.channel, true));
      const arrival = toRosTime(view.getBigUint64(MESSAGE.arrival, true));
      if (topic) messages.push({ topic, arrival, data: record.subarray(MESSAGE.data) });
    } else if (op === Opcode.CHANNEL) {
      const { id, topic, schemaId, messageEncoding } = parse<'Channel'>(record);
      this.topics.set(id, newTopic(topic, this.types.get(schemaId) ?? 'no type', messageEncoding));
    } else if (op === Opcode.SCHEMA) {
      const { id, name } = parse<'Schema'>(record);
      this.types.set(id, name);
    } else if (op === Opcode.HEADER) this.isTake = parse<'Header'>(record).library === TAKE_LIBRARY;
  }
}
