import { createSocket } from 'node:dgram';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import type { AddressInfo, Server } from 'node:net';
import { addAbortSignal } from 'node:stream';
import { LIMITS } from '../../limits.js';
import type { Ros1Settings } from './settings.js';

/** ROS 1 speaks IPv4 unless it is given an IPv6 address. */
async function addressOf(host: string): Promise<string> {
  const bare = host.replace(/^\[|\]$/g, '');
  return bare.includes(':') ? bare : (await lookup(bare, { family: 4 })).address;
}

/** The one address to listen on: the one that the user named, or else the one from which the master is reached. */
export async function ownAddress({ host, master }: Ros1Settings): Promise<string> {
  if (host !== undefined) return addressOf(host);
  const target = await addressOf(master.hostname);
  if (target.startsWith('127.')) return '127.0.0.1';
  // Connecting a datagram socket picks a route, and sends nothing.
  const probe = createSocket(target.includes(':') ? 'udp6' : 'udp4');
  try {
    probe.connect(Number(master.port || 80), target);
    await once(probe, 'connect');
    return probe.address().address;
  } finally {
    probe.close();
  }
}

/** Returns the port. The signal closes the server and all its connections. */
export async function listenOn(server: Server, host: string, signal: AbortSignal): Promise<number> {
  server.maxConnections = LIMITS.connections;
  server.on('connection', (socket) => addAbortSignal(signal, socket));
  await once(server.listen({ port: 0, host, signal }), 'listening', { signal });
  return (server.address() as AddressInfo).port;
}
