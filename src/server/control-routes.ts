import { createWriteStream, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { InputError } from '../errors.js';
import { explainWriteFailure } from '../formats/output-file.js';
import { checkSettings } from '../formats/settings-file.js';
import { LIMITS } from '../limits.js';
import { complainAbout } from '../mapping/complain.js';
import { commandSchema } from '../protocol/commands.js';
import type { Controller } from '../live/controller.js';

const fileQuery = z.object({ name: z.string().min(1).max(255), as: z.enum(['character', 'recording']).optional() });

async function store(body: Readable, path: string, name: string): Promise<void> {
  let size = 0;
  await pipeline(
    body.iterator({ destroyOnReturn: false }),
    async function* (pieces: AsyncIterable<Buffer>) {
      for await (const piece of pieces) {
        if ((size += piece.length) > LIMITS.wholeFileBytes) throw tooLarge(name);
        yield piece;
      }
    },
    createWriteStream(path),
  ).catch((error: unknown) => {
    throw error instanceof InputError ? error : explainWriteFailure(name, error);
  });
}

function tooLarge(file: string): InputError {
  const cause = `it is larger than the limit of ${LIMITS.wholeFileBytes >> 20} MiB for a dropped file`;
  return new InputError({ file, cause, remedy: 'Name it on the command line instead.' });
}

/** The status, commands, and files that a person drops on the dashboard. */
export function addControlRoutes(app: FastifyInstance, controller: Controller): void {
  app.get('/health', () => ({ status: 'ok' }));
  app.get('/api/status', () => controller.status());
  app.get('/api/gestures.json', async (_request, reply) =>
    reply.type('application/json').send(await controller.gestures.serialize()),
  );
  app.post('/api/command', async (request) => {
    await controller.run(checkSettings(request.body, commandSchema, complainAbout()));
    controller.stage.emit('status');
    return controller.status();
  });

  let folder: string | undefined;
  let count = 0;
  app.server.on('close', () => folder && rmSync(folder, { recursive: true, force: true }));
  app.addContentTypeParser('application/octet-stream', (_request, _payload, done) => done(null));
  app.post('/api/file', async (request) => {
    const { name, as } = checkSettings(request.query, fileQuery, complainAbout());
    if (Number(request.headers['content-length']) > LIMITS.wholeFileBytes) throw tooLarge(name);
    folder ??= mkdtempSync(join(tmpdir(), 'standin-'));
    // A folder each, since a character may read what lies beside it. The name on disk is ours, not the sender's.
    const own = join(folder, String(++count));
    mkdirSync(own);
    try {
      await store(request.raw, join(own, 'file'), name);
      await controller.open(join(own, 'file'), name, as);
    } catch (error) {
      rmSync(own, { recursive: true, force: true });
      throw error;
    }
    return controller.status();
  });
}
