import type { FastifyInstance } from 'fastify';
import { InputError, messageOf } from '../errors.js';
import { LIMITS } from '../limits.js';
import { checkSkeletonMessage, fromSkeletonMessage } from '../protocol/skeleton.js';
import type { ErrorMessage } from '../protocol/status.js';
import type { Controller } from '../live/controller.js';

/** The WebSocket close code for a client that broke a rule. */
const POLICY_VIOLATION = 1008;
/** A sender with this many refusals in a row is not reading them, so a person is told. */
const UNHEEDED = 10;
const TOPIC = 'sender';

function parseJson(data: Buffer): unknown {
  try {
    return JSON.parse(data.toString());
  } catch (error) {
    throw new InputError({ cause: `the message is not JSON (${messageOf(error).slice(0, 100)})` });
  }
}

/** `/ws/skeleton`: bodies in. A bad message is answered with an error, and the connection stays open. */
export function addSkeletonSocket(app: FastifyInstance, controller: Controller): void {
  app.get('/ws/skeleton', { websocket: true }, (socket) => {
    const sender = { open: true };
    let windowEnd = 0;
    let count = 0;
    let refusals = 0;
    const forgive = (): void => {
      if (refusals >= UNHEEDED) controller.stage.report(TOPIC, undefined);
      refusals = 0;
    };
    socket.on('close', () => {
      sender.open = false;
      forgive();
    });
    socket.on('message', (data: Buffer) => {
      const now = performance.now();
      if (now > windowEnd) [windowEnd, count] = [now + 1000, 0];
      if (++count > LIMITS.messagesPerSecond) {
        return socket.close(POLICY_VIOLATION, `More than the limit of ${LIMITS.messagesPerSecond} messages a second.`);
      }
      try {
        const message = checkSkeletonMessage(parseJson(data));
        controller.sources.receive(fromSkeletonMessage(message), message.kind ?? 'tracker', sender);
        forgive();
      } catch (error) {
        if (!(error instanceof InputError))
          controller.stage.report('frame', `A frame could not be used: ${messageOf(error)}`);
        else if (++refusals === UNHEEDED)
          controller.stage.report(TOPIC, `A tracker's frames are refused: ${error.message}`);
        // A sender that never reads its errors must not fill our memory with them.
        if (socket.bufferedAmount > LIMITS.messageBytes) return;
        socket.send(JSON.stringify({ type: 'error', message: messageOf(error) } satisfies ErrorMessage));
      }
    });
  });
}
