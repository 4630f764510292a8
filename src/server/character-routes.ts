import { createReadStream } from 'node:fs';
import { extname } from 'node:path';
import type { FastifyInstance } from 'fastify';
import { mappingToYaml } from '../formats/mapping/write.js';
import { displayUrdf } from '../formats/urdf/display.js';
import { toRigJson, type CharacterMessage } from '../protocol/character.js';
import type { Character } from '../rig/character.js';
import type { Show } from '../stage/show.js';

const IMAGE_TYPES: Readonly<Record<string, string>> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.webp': 'image/webp',
  '.gif': 'image/gif',
  '.bmp': 'image/bmp',
};

function describeLooks({ looks }: Character): CharacterMessage['looks'] {
  if (looks.kind === 'urdf') return { kind: 'urdf', url: 'character/model.urdf' };
  return looks.kind === 'gltf' ? { kind: 'gltf', url: 'character/model.glb', gltfNodes: looks.gltfNodes } : looks;
}

/** The present character. Its files are looked up by name in a list that was made when it was loaded. */
export function addCharacterRoutes(app: FastifyInstance, { stage, wardrobe }: Show): void {
  app.get('/api/character', (): CharacterMessage => {
    const { character, plan } = stage.cast;
    return {
      name: wardrobe.current,
      format: character.format,
      version: wardrobe.version,
      copies: stage.pipeline.performers.length,
      rig: toRigJson(character.rig),
      looks: describeLooks(character),
      channels: plan.channels,
      drives: plan.drives,
      chains: plan.solver?.chains ?? [],
      warnings: character.warnings,
    };
  });

  app.get('/api/mapping.yaml', (_request, reply) =>
    reply.type('application/yaml').send(mappingToYaml(stage.cast.plan, stage.cast.character.rig.names)),
  );

  app.get<{ Params: { '*': string } }>('/character/*', (request, reply) => {
    const name = request.params['*'];
    const { looks, rig } = stage.cast.character;
    reply.header('cache-control', 'no-store');
    if (looks.kind === 'gltf' && name === 'model.glb') {
      return reply
        .type('model/gltf-binary')
        .send(Buffer.from(looks.glb.buffer, looks.glb.byteOffset, looks.glb.length));
    }
    if (looks.kind === 'urdf' && name === 'model.urdf')
      return reply.type('text/plain; charset=utf-8').send(displayUrdf(rig, looks, 'files/'));
    const file = name.replace(/^files\//, '');
    if (looks.kind !== 'urdf' || !Object.hasOwn(looks.files, file)) return reply.callNotFound();
    return reply
      .type(IMAGE_TYPES[extname(file).toLowerCase()] ?? 'application/octet-stream')
      .send(createReadStream(looks.files[file]));
  });
}
