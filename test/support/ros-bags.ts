import { md5, stringify } from '@foxglove/rosmsg';
import { ros1 } from '@foxglove/rosmsg-msgs-common';
import { MessageWriter } from '@foxglove/rosmsg-serialization';
import { definitionsOf } from '../../src/formats/ros/decoders.js';
import { TF_TYPE } from '../../src/recognise/ros/messages.js';
import { openni, performer, stampAt } from './ros-trackers.js';

export interface Entry {
  topic: string;
  type: string;
  time: number;
  message: unknown;
}

const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
const counted = (bytes: Uint8Array) => Buffer.concat([words(bytes.length), bytes]);
const fields = (values: Record<string, Uint8Array | string>) =>
  Buffer.concat(
    Object.entries(values).map(([name, value]) =>
      counted(Buffer.concat([Buffer.from(`${name}=`), Buffer.from(value)])),
    ),
  );
const record = (op: number, header: Record<string, Uint8Array | string>, data: Uint8Array) =>
  Buffer.concat([counted(fields({ op: Uint8Array.of(op), ...header })), counted(data)]);
const timeField = (time: number) => words(stampAt(time).sec, stampAt(time).nsec);

/** An indexed ROS 1 bag with uncompressed chunks. */
export function writeRos1Bag(entries: Entry[], perChunk = 500): Buffer {
  const topics = [...new Set(entries.map(({ topic }) => topic))];
  const types = topics.map((topic) => entries.find((entry) => entry.topic === topic)!.type);
  const definitions = types.map((type) => definitionsOf(type === 'tf/tfMessage' ? TF_TYPE : type, ros1));
  const writers = definitions.map((definition) => new MessageWriter(definition));
  const connections = topics.map((topic, conn) => {
    const about = {
      topic,
      type: types[conn],
      md5sum: md5(definitions[conn]),
      message_definition: stringify(definitions[conn]),
    };
    return record(7, { conn: words(conn), topic }, fields(about));
  });
  const head = (index: number, chunks: number) =>
    Buffer.concat([
      Buffer.from('#ROSBAG V2.0\n'),
      record(
        3,
        { index_pos: words(index, 0), conn_count: words(topics.length), chunk_count: words(chunks) },
        Buffer.alloc(4027, ' '),
      ),
    ]);
  const [body, infos]: Buffer[][] = [[], []];
  let position = head(0, 0).length;
  for (let first = 0; first < entries.length; first += perChunk) {
    const some = entries.slice(first, first + perChunk);
    const records = first === 0 ? [...connections] : [];
    let offset = Buffer.concat(records).length;
    const index = topics.map((): Buffer[] => []);
    for (const { topic, time, message } of some) {
      const conn = topics.indexOf(topic);
      index[conn].push(Buffer.concat([timeField(time), words(offset)]));
      records.push(record(2, { conn: words(conn), time: timeField(time) }, writers[conn].writeMessage(message)));
      offset += records.at(-1)!.length;
    }
    const used = [...index.entries()].filter(([, rows]) => rows.length > 0);
    const span = { start_time: timeField(some[0].time), end_time: timeField(some.at(-1)!.time) };
    const counts = Buffer.concat(used.map(([conn, rows]) => words(conn, rows.length)));
    infos.push(record(6, { ver: words(1), chunk_pos: words(position, 0), ...span, count: words(used.length) }, counts));
    body.push(
      Buffer.concat([
        record(5, { compression: 'none', size: words(offset) }, Buffer.concat(records)),
        ...used.map(([conn, rows]) =>
          record(4, { ver: words(1), conn: words(conn), count: words(rows.length) }, Buffer.concat(rows)),
        ),
      ]),
    );
    position += body.at(-1)!.length;
  }
  return Buffer.concat([head(position, infos.length), ...body, ...connections, ...infos]);
}

export const onTf = (time: number, transforms: unknown[], topic = '/tf'): Entry => ({
  topic,
  type: TF_TYPE,
  time,
  message: { transforms },
});

/** What `rosbag record /tf` would get from openni_tracker. */
export function openniEntries(count: number, rate = 30): Entry[] {
  return Array.from({ length: count }, (_, frame) => frame / rate).flatMap((time) =>
    openni(performer(time), time).map((transform, order) => onTf(time + order * 2e-5, [transform])),
  );
}
