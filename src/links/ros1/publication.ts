import type { Socket } from 'node:net';
import { md5, stringify } from '@foxglove/rosmsg';
import { ros1 } from '@foxglove/rosmsg-msgs-common';
import { MessageWriter } from '@foxglove/rosmsg-serialization';
import { definitionsOf } from '../../formats/ros/decoders.js';
import type { MessageType } from '../../recognise/ros/messages.js';
import { framed, framedHeader } from './tcpros.js';

/** A subscriber that is this many bytes behind misses messages, as with ROS's own queues. */
const MOST_BACKLOG = 1 << 20;

export class Publication {
  private readonly sockets = new Set<Socket>();
  private readonly writer: MessageWriter;
  private readonly header: Readonly<Record<string, string>>;
  private last: Buffer | undefined;

  constructor(
    callerid: string,
    topic: string,
    readonly type: MessageType,
    private readonly latched: boolean,
  ) {
    const definitions = definitionsOf(type, ros1);
    this.writer = new MessageWriter(definitions);
    const latching = latched ? '1' : '0';
    this.header = {
      callerid,
      topic,
      type,
      latching,
      md5sum: md5(definitions),
      message_definition: stringify(definitions),
    };
  }

  addSubscriber(socket: Socket, md5sum: string): void {
    if (md5sum !== '*' && md5sum !== this.header.md5sum) {
      socket.end(framedHeader({ error: `${this.header.topic} has the type ${this.type}` }));
      return;
    }
    socket.write(framedHeader(this.header));
    if (this.last) socket.write(this.last);
    this.sockets.add(socket.on('close', () => this.sockets.delete(socket)));
  }

  publish(message: unknown): void {
    if (this.sockets.size === 0 && !this.latched) return;
    const bytes = framed(this.writer.writeMessage(message));
    if (this.latched) this.last = bytes;
    for (const socket of this.sockets) if (socket.writableLength < MOST_BACKLOG) socket.write(bytes);
  }
}
