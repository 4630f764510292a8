import type { Socket } from 'node:net';
import type { TriggerReply } from '../ros/node.js';
import { framed, framedHeader } from './tcpros.js';

const TYPE = 'std_srvs/Trigger';
const MD5SUM = '937c9679a518e3a18d831e57125ea522';

/** Greets a client of a std_srvs/Trigger service, and returns what answers its requests. */
export function serveTrigger(
  socket: Socket,
  callerid: string,
  md5sum: string,
  trigger: () => TriggerReply,
): (() => void) | undefined {
  if (md5sum !== '*' && md5sum !== MD5SUM) {
    socket.end(framedHeader({ error: `the service has the type ${TYPE}` }));
    return undefined;
  }
  socket.write(framedHeader({ callerid, type: TYPE, md5sum: MD5SUM }));
  return () => {
    const { success, message } = trigger();
    const reply = Buffer.concat([Uint8Array.of(Number(success)), framed(Buffer.from(message))]);
    // The first byte says that the call went through.
    socket.write(Buffer.concat([Uint8Array.of(1), framed(reply)]));
  };
}
