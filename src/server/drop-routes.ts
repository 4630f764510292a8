import type { FastifyInstance, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { runInThread } from '../batch/job-runner.js';
import { InputError } from '../errors.js';
import { checkSettings } from '../formats/settings-file.js';
import { stemOf } from '../formats/stem.js';
import { LIMITS } from '../limits.js';
import type { Controller } from '../live/controller.js';
import { Drop, tooLarge } from '../live/show/drop.js';
import { diskName } from '../live/show/names.js';
import { openDrop } from '../live/show/open-drop.js';
import { complainAbout } from '../mapping/complain.js';
import type { DropResult } from '../protocol/show.js';

const as = z.enum(['character', 'recording']).optional();
const dropId = z.string().max(100);
const fileQuery = z.object({ name: z.string().min(1).max(1000), as, drop: dropId.optional() });
const dropQuery = z.object({ drop: dropId, as });

/** A drop that a page began and never opened is removed after this many milliseconds. */
const ABANDONED = 60 * 60 * 1000;

/** Files that a person drops on the dashboard. */
export function addDropRoutes(app: FastifyInstance, controller: Controller): void {
  const pending = new Map<string, Promise<Drop>>();
  const newDrop = async (): Promise<Drop> => new Drop(await controller.library.folder.incoming());
  const dropNamed = (id: string): Promise<Drop> => {
    const drop = pending.get(id) ?? newDrop();
    if (!pending.has(id))
      setTimeout(() => pending.delete(id) && void drop.then((one) => one.remove(), String), ABANDONED).unref();
    pending.set(id, drop);
    return drop;
  };
  const receive = (drop: Drop, parts: readonly string[], { raw, headers }: FastifyRequest): Promise<string> => {
    if (Number(headers['content-length']) > LIMITS.wholeFileBytes) throw tooLarge(parts.join('/'));
    return drop.add(parts, raw.iterator({ destroyOnReturn: false }));
  };
  const open = (drop: Drop, name: string, role: z.infer<typeof as>): Promise<DropResult> =>
    controller.slowly(name, () => openDrop(controller, drop, role));

  app.addContentTypeParser('application/octet-stream', (_request, _payload, done) => done(null));
  app.post('/api/file', async (request) => {
    const query = checkSettings(request.query, fileQuery, complainAbout());
    if (query.drop !== undefined) {
      await receive(await dropNamed(query.drop), query.name.split('/'), request);
      return {};
    }
    const drop = await newDrop();
    try {
      await receive(drop, [query.name], request);
      const { faults, notes } = await open(drop, query.name, query.as);
      if (faults.length > 0) throw new InputError({ cause: faults.join('\n') });
      return { ...controller.status(), notes };
    } finally {
      await drop.remove();
    }
  });

  app.post('/api/drop', async (request) => {
    const query = checkSettings(request.query, dropQuery, complainAbout());
    const drop = await dropNamed(query.drop);
    pending.delete(query.drop);
    return open(drop, 'what you dropped', query.as).finally(() => drop.remove());
  });

  app.post('/api/take', async (request) => {
    const { name } = checkSettings(request.query, fileQuery, complainAbout());
    const { takes, recordings, stage } = controller;
    const drop = await newDrop();
    try {
      const input = await receive(drop, ['frames.jsonl'], request);
      await controller.slowly(name, async () => {
        const output = takes.freePath(`${diskName(stemOf(name))}.mcap`);
        await runInThread({ input, inputName: name, output }, stage.cast);
        await recordings.play(recordings.named(await takes.list(output)));
        await controller.library.save();
      });
      return controller.status();
    } finally {
      await drop.remove();
    }
  });
}
