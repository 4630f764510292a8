import { crc32 } from 'node:zlib';
import { McapChunkBuilder, McapRecordBuilder, Opcode, type Channel, type ChunkIndex, type Schema } from '@mcap/core';

export interface McapHead {
  readonly profile: string;
  readonly library: string;
  readonly metadata: Readonly<Record<string, string>>;
}

/**
 * Makes an indexed MCAP file piece by piece. Unlike the library's writer it closes a chunk when asked, not when the
 * chunk is full, which is what bounds the loss in a crash.
 */
export class McapEncoder {
  private readonly records = new McapRecordBuilder();
  private readonly chunk = new McapChunkBuilder({});
  private readonly schemas: Schema[] = [];
  private readonly channels: Channel[] = [];
  private readonly chunks: ChunkIndex[] = [];
  private readonly counts = new Map<number, bigint>();
  private readonly metadata: { name: string; offset: bigint; length: bigint };
  /** The bytes given out so far. */
  private given = 0;

  constructor(
    { profile, library, metadata }: McapHead,
    private readonly packZstd: (bytes: Uint8Array) => Uint8Array,
  ) {
    this.records.writeMagic();
    this.records.writeHeader({ profile, library });
    const offset = this.position;
    const length = this.records.writeMetadata({ name: library, metadata: new Map(Object.entries(metadata)) });
    this.metadata = { name: library, offset, length };
  }

  /** The size of the open chunk, unpacked. */
  get waitingBytes(): number {
    return this.chunk.byteLength;
  }

  addChannel(channel: Omit<Channel, 'id' | 'schemaId'>, schema: Omit<Schema, 'id'>): number {
    let schemaId = this.schemas.findIndex(({ name }) => name === schema.name) + 1;
    if (schemaId === 0) {
      schemaId = this.schemas.push({ ...schema, id: this.schemas.length + 1 });
      this.records.writeSchema(this.schemas[schemaId - 1]);
    }
    const id = this.channels.push({ ...channel, schemaId, id: this.channels.length + 1 });
    // Outside the chunk, so that a damaged chunk takes only its own messages with it.
    this.records.writeChannel(this.channels[id - 1]);
    return id;
  }

  addMessage(channelId: number, time: bigint, data: Uint8Array): void {
    const count = this.counts.get(channelId) ?? 0n;
    this.counts.set(channelId, count + 1n);
    this.chunk.addMessage({ channelId, sequence: Number(count % 2n ** 32n), logTime: time, publishTime: time, data });
  }

  /** Closes the open chunk, and returns all bytes since the last call. */
  flush(): Uint8Array {
    this.closeChunk();
    const bytes = this.records.buffer.slice();
    this.records.reset();
    this.given += bytes.length;
    return bytes;
  }

  /** The rest of the file, with its index. */
  finish(): Uint8Array {
    const { records, chunks } = this;
    this.closeChunk();
    records.writeDataEnd({ dataSectionCrc: 0 });
    const summaryStart = this.position;
    const statistics = {
      messageCount: [...this.counts.values()].reduce((sum, count) => sum + count, 0n),
      schemaCount: this.schemas.length,
      channelCount: this.channels.length,
      attachmentCount: 0,
      metadataCount: 1,
      chunkCount: chunks.length,
      messageStartTime: chunks.at(0)?.messageStartTime ?? 0n,
      messageEndTime: chunks.at(-1)?.messageEndTime ?? 0n,
      channelMessageCounts: this.counts,
    };
    const groups = [
      this.group(Opcode.SCHEMA, () => this.schemas.forEach((schema) => records.writeSchema(schema))),
      this.group(Opcode.CHANNEL, () => this.channels.forEach((channel) => records.writeChannel(channel))),
      this.group(Opcode.STATISTICS, () => records.writeStatistics(statistics)),
      this.group(Opcode.METADATA_INDEX, () => records.writeMetadataIndex(this.metadata)),
      this.group(Opcode.CHUNK_INDEX, () => chunks.forEach((index) => records.writeChunkIndex(index))),
    ];
    const summaryOffsetStart = this.position;
    for (const group of groups) if (group.groupLength > 0n) records.writeSummaryOffset(group);
    records.writeFooter({ summaryStart, summaryOffsetStart, summaryCrc: 0 });
    records.writeMagic();
    return this.flush();
  }

  private get position(): bigint {
    return BigInt(this.given + this.records.length);
  }

  private group(
    groupOpcode: Opcode,
    write: () => void,
  ): { groupOpcode: Opcode; groupStart: bigint; groupLength: bigint } {
    const groupStart = this.position;
    write();
    return { groupOpcode, groupStart, groupLength: this.position - groupStart };
  }

  private closeChunk(): void {
    const { chunk, records } = this;
    if (chunk.numMessages === 0) return;
    const { messageStartTime, messageEndTime, buffer } = chunk;
    const facts = { messageStartTime, messageEndTime, compression: 'zstd', uncompressedSize: BigInt(buffer.length) };
    const packed = this.packZstd(buffer);
    const chunkStartOffset = this.position;
    const chunkLength = records.writeChunk({ ...facts, uncompressedCrc: crc32(buffer), records: packed });
    const messageIndexOffsets = new Map<number, bigint>();
    for (const index of chunk.indices) {
      messageIndexOffsets.set(index.channelId, this.position);
      records.writeMessageIndex(index);
    }
    const messageIndexLength = this.position - chunkStartOffset - chunkLength;
    const compressedSize = BigInt(packed.length);
    this.chunks.push({
      ...facts,
      chunkStartOffset,
      chunkLength,
      messageIndexOffsets,
      messageIndexLength,
      compressedSize,
    });
    chunk.reset();
  }
}

/** What makes a valid file, though one without an index, of all that has been flushed. */
export function provisionalEnding(): Uint8Array {
  const records = new McapRecordBuilder();
  records.writeDataEnd({ dataSectionCrc: 0 });
  records.writeFooter({ summaryStart: 0n, summaryOffsetStart: 0n, summaryCrc: 0 });
  records.writeMagic();
  return records.buffer;
}
