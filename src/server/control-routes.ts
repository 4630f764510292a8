import { createReadStream } from 'node:fs';
import type { FastifyInstance } from 'fastify';
import { checkSettings } from '../formats/settings-file.js';
import { LIMITS } from '../limits.js';
import { inBackground } from '../live/background/jobs.js';
import type { Controller } from '../live/controller.js';
import { complainAbout } from '../mapping/complain.js';
import { commandSchema } from '../protocol/commands.js';
import type { Timeline } from '../protocol/show.js';

/** The status, commands, and what they make. */
export function addControlRoutes(app: FastifyInstance, controller: Controller): void {
  const { stage, sources, recordings, gestures, exports } = controller;
  app.get('/health', () => ({ status: 'ok' }));
  app.get('/api/status', () => controller.status());
  app.get('/api/gestures.json', async (_request, reply) =>
    reply.type('application/json').send(await gestures.serialize()),
  );
  // A command may hold a whole mapping.
  app.post('/api/command', { bodyLimit: LIMITS.settingsBytes }, async (request) => {
    await controller.run(checkSettings(request.body, commandSchema, complainAbout()));
    return controller.status();
  });

  app.get<{ Params: { file: string } }>('/api/export/:file', (request, reply) => {
    const path = exports.pathOf(request.params.file);
    if (path === undefined) return reply.callNotFound();
    return reply.type('application/octet-stream').header('cache-control', 'no-store').send(createReadStream(path));
  });

  app.get<{ Querystring: Record<string, unknown> }>('/api/report', (request, reply) => {
    const item = recordings.present();
    const wanted = new AbortController();
    reply.raw.on('close', () => wanted.abort());
    return exports.report(recordings.jobOf(item), item.details, 'clean' in request.query, wanted.signal);
  });

  /** Every page asks for the same one, and one that is no longer wanted may take minutes. */
  let latest: { readonly of: readonly unknown[]; readonly timeline: Promise<Timeline>; abandon(): void } | undefined;
  app.get('/api/timeline', () => {
    const job = recordings.jobOf(recordings.present());
    const of = [sources.player, gestures.model];
    if (latest?.of.every((part, at) => part === of[at])) return latest.timeline;
    latest?.abandon();
    const { raw, performer, performers } = stage.options;
    const running = inBackground('timeline', job, gestures.model, { raw, performer, performers });
    let abandon = (): void => {};
    const timeline = new Promise<Timeline>((resolve, reject) => {
      running.then(resolve, reject);
      abandon = () => void running.thread.terminate().then(() => resolve({ lost: [], gestures: [] }));
    });
    latest = { of, timeline, abandon };
    return timeline;
  });
}
