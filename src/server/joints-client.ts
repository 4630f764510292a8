import type { Writable } from 'node:stream';
import type { WebSocket } from 'ws';

/** A ping follows this many bytes; its answer shows that the client has read them. */
const PING_BYTES = 1 << 17;
/** A client with more bytes than this unread is behind. Socket buffers alone would hide megabytes of stale frames. */
const MOST_UNREAD = 1 << 19;

const AS_TEXT = { binary: false };

export type Keyed = readonly [kind: string, message: Buffer];

/** One client of `/ws/joints`. While it is behind, only the newest message of each kind waits for it. */
export class JointsClient {
  private sent = 0;
  private pinged = 0;
  private read = 0;
  private readonly waiting = new Map<string, Buffer>();

  constructor(
    private readonly socket: WebSocket,
    /** What the WebSocket runs over. */
    private readonly connection: Writable,
    readonly wants: { readonly status: boolean; readonly bodies: boolean },
  ) {
    socket.on('pong', (data) => {
      this.read = Math.max(this.read, Math.min(this.sent, Number(data.toString()) || 0));
      if (this.isBehind()) return;
      const newest = [...this.waiting.values()];
      this.waiting.clear();
      for (const message of newest) this.write(message);
    });
  }

  /** Messages with the same `kind` replace each other while the client is behind. */
  send(kind: string, message: Buffer): void {
    if (this.waiting.size === 0 && !this.isBehind()) return this.write(message);
    // Deleting first keeps the waiting messages in the order in which they were made.
    this.waiting.delete(kind);
    this.waiting.set(kind, message);
  }

  /** Sends a frame's messages in one write, as the system call is most of the cost of a client. */
  sendAll(messages: readonly Keyed[]): void {
    this.connection.cork();
    for (const [kind, message] of messages) this.send(kind, message);
    this.connection.uncork();
  }

  private isBehind(): boolean {
    return this.sent - this.read > MOST_UNREAD || this.socket.bufferedAmount > MOST_UNREAD;
  }

  private write(message: Buffer): void {
    this.socket.send(message, AS_TEXT);
    this.sent += message.length;
    if (this.sent - this.pinged < PING_BYTES) return;
    this.pinged = this.sent;
    this.socket.ping(String(this.sent));
  }
}
