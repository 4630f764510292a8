import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance } from 'fastify';

/** MediaPipe's libraries and models, from their installed packages, so that the page asks no one else for them. */
export async function addModelRoutes(app: FastifyInstance): Promise<void> {
  for (const name of ['pose', 'holistic']) {
    const root = dirname(createRequire(import.meta.url).resolve(`@mediapipe/${name}/package.json`));
    await app.register(fastifyStatic, { root, prefix: `/${name}/`, decorateReply: false, maxAge: '1d' });
  }
}
