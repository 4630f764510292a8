import { lookup } from 'node:dns/promises';
import { codeOf, InputError, messageOf } from '../../errors.js';
import type { Stage } from '../../live/stage.js';
import type { Link, LinkOptions } from '../link.js';
import { listenForVmc } from './listener.js';
import { parseEndpoint, type Peer } from './protocol.js';
import { publishVmc } from './publisher.js';

async function findPeer(name: string): Promise<Peer> {
  const { host, port, normalised } = parseEndpoint(name);
  const found = await lookup(host, { all: true }).catch((error: unknown) => {
    const cause = `the host of ${name} was not found (${codeOf(error) ?? messageOf(error)})`;
    throw new InputError({ cause, remedy: 'Check its name, or give its IP address.' });
  });
  // Most VMC programs use IPv4 alone.
  const { address, family } = found.find((one) => one.family === 4) ?? found[0];
  return { name, address, port, type: family === 6 ? 'udp6' : 'udp4', normalised };
}

function reaches(target: Peer, own: Peer): boolean {
  const everywhere = own.address === '0.0.0.0' || own.address === '::';
  return (
    target.port === own.port && (target.address === own.address || (everywhere && /^(127\.|::1$)/.test(target.address)))
  );
}

/** The protocol has no access token, so `--host` does not widen it: only a host in the source's own address does. */
export async function connectVmc(stage: Stage, options: LinkOptions): Promise<Link> {
  const targets = await Promise.all(options.publish.map(findPeer));
  const own = options.read ? await findPeer(options.source) : undefined;
  const loop = own && targets.find((target) => reaches(target, own));
  if (loop) {
    const cause = `${loop.name} is where Standin itself listens, so it would hear its own output`;
    throw new InputError({ cause, remedy: 'Listen and publish on different ports.' });
  }
  const links = targets.length > 0 ? [await publishVmc(stage, targets)] : [];
  const close = async (): Promise<void> => {
    await Promise.all(links.splice(0).map((link) => link.close()));
  };
  try {
    if (own) links.push(await listenForVmc(stage, own));
  } catch (error) {
    await close();
    throw error;
  }
  return { close };
}
