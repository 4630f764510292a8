import { createReadStream } from 'node:fs';
import { extname } from 'node:path';
import type { FastifyInstance } from 'fastify';
import { mappingToYaml } from '../formats/mapping/write.js';
import { displayFile, displayOf } from '../formats/display.js';
import { pointsInNode } from '../mapping/solids/solid.js';
import { toRigJson, type CharacterMessage } from '../protocol/character.js';
import { inBackground } from '../live/background/jobs.js';
import { editableMapping, taughtBy } from '../live/mapping-edits.js';
import type { Controller } from '../live/controller.js';

const CONTENT_TYPES: Readonly<Record<string, string>> = {
  '.glb': 'model/gltf-binary',
  '.urdf': 'text/plain; charset=utf-8',
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.webp': 'image/webp',
  '.gif': 'image/gif',
  '.bmp': 'image/bmp',
};

/** The present character. */
export function addCharacterRoutes(app: FastifyInstance, { stage, characters }: Controller): void {
  app.get('/api/character', (): CharacterMessage => {
    const { character, plan } = stage.cast;
    return {
      name: characters.current,
      format: character.format,
      version: characters.version,
      copies: stage.pipeline.performers.length,
      rig: toRigJson(character.rig),
      looks: displayOf(character, 'character/'),
      channels: plan.channels,
      drives: plan.drives,
      chains: plan.solver?.chains ?? [],
      model: characters.model,
      mapping: editableMapping(plan),
      taught: taughtBy(plan),
      ...characters.history,
      humanBones: plan.humanoid?.bones,
      bones: character.bones,
      meshes: [...new Set(character.surface.map(({ mesh }) => mesh))],
      hidden: plan.hidden,
      solids: plan.solids.map((solid) => ({
        node: solid.node,
        points: pointsInNode(solid).map((point) => [...point]),
      })),
      warnings: character.warnings,
    };
  });

  /** A thread takes a second to answer, and a panel asks whenever it opens. */
  const addRemembered = (path: string, keyOf: () => string, find: () => Promise<unknown>): void => {
    let known: { key: string; answer: Promise<unknown> } | undefined;
    app.get(path, () => (known = known?.key === keyOf() ? known : { key: keyOf(), answer: find() }).answer);
  };
  addRemembered(
    '/api/formats',
    () => characters.version,
    () => inBackground('formats', stage.cast),
  );
  addRemembered(
    '/api/animations',
    () => characters.model,
    () => inBackground('animations', stage.cast.character),
  );

  app.get('/api/mapping.yaml', (_request, reply) =>
    reply.type('application/yaml').send(mappingToYaml(stage.cast.plan, stage.cast.character.rig.names)),
  );

  app.get<{ Params: { '*': string } }>('/character/*', (request, reply) => {
    const name = request.params['*'];
    const file = displayFile(stage.cast.character, name);
    reply.header('cache-control', 'no-store');
    if (!file) return reply.callNotFound();
    return reply
      .type(CONTENT_TYPES[extname(name).toLowerCase()] ?? 'application/octet-stream')
      .send('path' in file ? createReadStream(file.path) : file.content);
  });
}
