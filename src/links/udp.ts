// OSC over UDP, which both the OSC and the VMC output speak.
import { createSocket } from 'node:dgram';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { toBuffer, type OscMessageInput } from 'osc-min';
import { codeOf, InputError, messageOf } from '../errors.js';
import type { Stage } from '../live/stage.js';
import type { Link } from './link.js';

export interface Peer {
  /** As the user wrote it. */
  readonly name: string;
  readonly address: string;
  readonly port: number;
  readonly type: 'udp4' | 'udp6';
}

/** Keeps a datagram within one Ethernet frame. */
const DATAGRAM_BYTES = 1400;
const BUNDLE_HEADER_BYTES = 16;

/** Finds `SCHEME://HOST:PORT`. The host is this machine unless one is named. */
export async function findPeer(name: string, scheme: string, usualPort?: number): Promise<Peer> {
  const match = /^\w+(?::\/\/(?:\[([\da-f:.]+)\]|([\w.-]*))(?::(\d+))?\/?)?$/i.exec(name);
  const port = Number(match?.[3] ?? usualPort);
  // A number alone is a port that lacks its host, though a resolver would read it as an IP address.
  if (!match || /^\d+$/.test(match[2]) || !(port >= 1 && port <= 65535)) {
    const remedy = `Write it as ${scheme}://127.0.0.1:${usualPort ?? 9000}.`;
    throw new InputError({ cause: `"${name}" is not a valid ${scheme.toUpperCase()} address`, remedy });
  }
  const found = await lookup(match[1] || match[2] || '127.0.0.1', { all: true }).catch((error: unknown) => {
    const cause = `the host of ${name} was not found (${codeOf(error) ?? messageOf(error)})`;
    throw new InputError({ cause, remedy: 'Check its name, or give its IP address.' });
  });
  // Most such programs use IPv4 alone.
  const { address, family } = found.find((one) => one.family === 4) ?? found[0];
  return { name, address, port, type: family === 6 ? 'udp6' : 'udp4' };
}

/** A socket that sends to a peer. While that fails, the stage shows a problem. */
export function openOutlet(stage: Stage, peer: Peer): Link & { send: (datagram: Uint8Array) => void } {
  const { name, address, port, type } = peer;
  const report = (error: Error | null): void => {
    const cause = error && (codeOf(error) ?? error.message);
    stage.report(name, cause ? `Sending to ${name} failed (${cause}). Check the address and the network.` : undefined);
  };
  const socket = createSocket(type).on('error', report);
  // Sending binds a port, which would otherwise be open on every interface.
  if (/^(127\.|::1$)/.test(address)) socket.bind(0, type === 'udp4' ? '127.0.0.1' : '::1');
  return {
    send: (datagram) => socket.send(datagram, port, address, report),
    close: () => once(socket.close(), 'close').then(() => report(null)),
  };
}

/** Bundles, to be acted on at once. */
export function bundle(messages: readonly OscMessageInput[]): Uint8Array[] {
  const groups: OscMessageInput[][] = [];
  let size = Infinity;
  for (const message of messages) {
    const bytes = 4 + toBuffer(message).byteLength;
    if (size + bytes > DATAGRAM_BYTES) {
      groups.push([]);
      size = BUNDLE_HEADER_BYTES;
    }
    groups[groups.length - 1].push(message);
    size += bytes;
  }
  return groups.map((elements) => {
    const view = toBuffer({ timetag: [0, 1], elements });
    return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  });
}
