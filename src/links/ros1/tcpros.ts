// TCPROS: each side sends a header of name=value fields, and then messages. All are preceded by their length.
import type { Socket } from 'node:net';
import { parseFields, textField } from '../../formats/rosbag/records.js';
import { LIMITS } from '../../limits.js';

export function framed(bytes: Uint8Array): Buffer {
  const frame = Buffer.allocUnsafe(4 + bytes.length);
  frame.writeUInt32LE(bytes.length);
  frame.set(bytes, 4);
  return frame;
}

export function framedHeader(fields: Readonly<Record<string, string>>): Buffer {
  return framed(Buffer.concat(Object.entries(fields).map(([name, value]) => framed(Buffer.from(`${name}=${value}`)))));
}

/** Gives the other side's header to `greet`, which returns what is to receive its messages. */
export function converse(
  socket: Socket,
  greet: (field: (name: string) => string) => ((message: Buffer) => void) | undefined,
): void {
  let receive = (header: Buffer): void => {
    const fields = parseFields(header);
    receive = greet((name) => textField(fields, name)) ?? ((): void => {});
  };
  let waiting: Buffer = Buffer.alloc(0);
  socket.setNoDelay().setKeepAlive(true, 5000);
  // An error is followed by 'close', which is where a lost connection is dealt with.
  socket.on('error', () => {});
  socket.on('data', (piece: Buffer) => {
    waiting = waiting.length > 0 ? Buffer.concat([waiting, piece]) : piece;
    while (waiting.length >= 4 && !socket.destroyed) {
      const end = 4 + waiting.readUInt32LE();
      if (end > LIMITS.xmlBytes) socket.destroy();
      if (end > waiting.length) return;
      const message = waiting.subarray(4, end);
      waiting = waiting.subarray(end);
      receive(message);
    }
  });
}
