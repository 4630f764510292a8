import { InputError } from '../../errors.js';
import type { Stage } from '../../live/stage.js';
import type { Link, LinkOptions } from '../link.js';
import type { Peer } from '../udp.js';
import { listenForVmc } from './listener.js';
import { findVmcPeer } from './protocol.js';
import { publishVmc } from './publisher.js';

function reaches(target: Peer, own: Peer): boolean {
  const everywhere = own.address === '0.0.0.0' || own.address === '::';
  return (
    target.port === own.port && (target.address === own.address || (everywhere && /^(127\.|::1$)/.test(target.address)))
  );
}

/** The protocol has no access token, so `--host` does not widen it: only a host in the source's own address does. */
export async function connectVmc(stage: Stage, options: LinkOptions): Promise<Link> {
  const targets = await Promise.all(options.publish.map(findVmcPeer));
  const own = options.read ? await findVmcPeer(options.source) : undefined;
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
