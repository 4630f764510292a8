import type { Socket } from 'node:net';
import { framed, framedHeader } from './tcpros.js';

const TYPE = 'std_srvs/Trigger';
const MD5SUM = '937c9679a518e3a18d831e57125ea522';

/** Greets a client of a std_srvs/Trigger service, and returns what answers its requests. */
export function serveTrigger(
  socket: Socket,
  callerid: string,
  md5sum: string,
  trigger: () => string,
): (() => void) | undefined {
  if (md5sum !== '*' && md5sum !== MD5SUM) {
    socket.end(framedHeader({ error: `the service has the type ${TYPE}` }));
    return undefined;
  }
  socket.write(framedHeader({ callerid, type: TYPE, md5sum: MD5SUM }));
  // One byte says that the call went through. The reply is `success` and `message`.
  const yes = Uint8Array.of(1);
  return () => socket.write(Buffer.concat([yes, framed(Buffer.concat([yes, framed(Buffer.from(trigger()))]))]));
}
