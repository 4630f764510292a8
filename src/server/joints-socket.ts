import type { FastifyInstance } from 'fastify';
import { toJointState } from '../protocol/joint-state.js';
import { toBodyMessage, type ErrorMessage, type GestureMessage } from '../protocol/status.js';
import type { Performance, StagedFrame } from '../stage/events.js';
import type { Show } from '../stage/show.js';
import { Viewer } from './viewer.js';

const STATUS_MILLISECONDS = 200;

const encode = (message: object): Buffer => Buffer.from(JSON.stringify(message));

const ONE_WAY = encode({
  type: 'error',
  message: '/ws/joints takes no messages. Send bodies to /ws/skeleton, and commands to POST /api/command.',
} satisfies ErrorMessage);

/** `/ws/joints`: joint states and gestures for all, and with `?status` and `?bodies` what the dashboard shows. */
export function addJointsSocket(app: FastifyInstance, show: Show): void {
  const { stage } = show;
  const viewers = new Set<Viewer>();
  const announced = new Set<number>();

  const jointStateOf = ({ time, stamp }: StagedFrame, { id, slot, tracking, pose }: Performance): Buffer => {
    const message = toJointState(time, stage.cast.character.rig, stage.cast.plan.channels, pose);
    message.performer = id;
    message.slot = slot;
    message.tracking = tracking;
    message.stamp = stamp;
    return encode(message);
  };
  const sendFrame = (frame: StagedFrame, audience: Iterable<Viewer>): void => {
    for (const performance of frame.performances) {
      const { slot, tracking, body } = performance;
      // A spare copy is announced only once it has had a performer, and then once more when it has none.
      if (tracking !== 'waiting') announced.add(slot);
      else if (slot > 0 && !announced.delete(slot)) continue;
      const [kind, state] = [`state ${slot}`, jointStateOf(frame, performance)];
      let skeleton: Buffer | undefined;
      for (const viewer of audience) {
        viewer.send(kind, state);
        if (viewer.wants.bodies) viewer.send(`body ${slot}`, (skeleton ??= encode(toBodyMessage(slot, body))));
      }
    }
  };
  const sendStatus = (audience: Iterable<Viewer> = viewers): void => {
    let status: Buffer | undefined;
    for (const viewer of audience) if (viewer.wants.status) viewer.send('status', (status ??= encode(show.status())));
  };

  // Before the take and the gestures, which can wait.
  stage.prependListener('frame', (frame) => {
    if (viewers.size > 0) sendFrame(frame, viewers);
  });
  stage.on('gesture', (gesture) => {
    const message = encode({ type: 'gesture', ...gesture } satisfies GestureMessage);
    for (const viewer of viewers) viewer.send('gesture', message);
  });
  stage.on('status', () => sendStatus());
  const timer = setInterval(() => sendStatus(), STATUS_MILLISECONDS);
  app.addHook('onClose', (_app, done) => {
    clearInterval(timer);
    done();
  });

  app.get<{ Querystring: Record<string, unknown> }>('/ws/joints', { websocket: true }, (socket, { query }) => {
    const viewer = new Viewer(socket, { status: 'status' in query, bodies: 'bodies' in query });
    viewers.add(viewer);
    socket.on('close', () => viewers.delete(viewer));
    socket.on('message', () => viewer.send('error', ONE_WAY));
    sendStatus([viewer]);
    if (viewer.wants.status) sendFrame(stage.latest, [viewer]);
  });
}
