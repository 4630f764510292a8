import { parse } from 'node:path';
import { InputError } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import type { Character } from '../../rig/character.js';
import type { ByteSink } from '../bytes.js';
import { decimal } from '../decimal.js';
import type { Motion, MotionWriter, OpenMotionWriter } from '../motion-writer.js';
import { writeWholeFile } from '../output-file.js';
import { MaterialLibrary } from './material.js';
import { identifier } from './names.js';
import type { Reshape } from './skel-model.js';
import { dictionary, layerText, type Prim } from './text.js';
import { textureFolderOf, writeTextures } from './textures.js';
import { timeCodesOf } from './time-codes.js';
import { writeUsdz } from './usdz.js';

type Request = Pick<Motion, 'file' | 'character' | 'warn'> & Partial<Pick<Motion, 'channels' | 'bones'>>;

function refuseDeepChains({ name, rig }: Character): void {
  const depths: number[] = [];
  for (const parent of rig.parents) depths.push((depths[parent] ?? 0) + 1);
  if (depths.every((depth) => depth <= LIMITS.usdChainJoints)) return;
  const cause = `it has a chain of more than ${LIMITS.usdChainJoints} joints, which is the limit for USD`;
  throw new InputError({ file: name, cause, remedy: 'Write another format.' });
}

async function openLayer(sink: ByteSink, request: Request, reshape?: Reshape): Promise<MotionWriter> {
  const { file, character } = request;
  refuseDeepChains(character);
  const packaged = parse(file).ext.toLowerCase() === '.usdz';
  const name = identifier(character.name, 'Character');
  const library = new MaterialLibrary(`/${name}`, packaged ? 'textures' : textureFolderOf(file));
  const warn = (message: string): void => request.warn(`${file}: ${message}`);
  const wanted = { ...request, path: `/${name}`, library };
  const model =
    character.looks.kind === 'urdf'
      ? await (await import('./robot-model.js')).robotModel(wanted, character.looks)
      : await (await import('./skel-model.js')).skelModel({ ...wanted, warn }, reshape);
  const times: number[] = [];

  return {
    write(time, pose) {
      times.push(time);
      model.record(pose);
    },
    async finish() {
      const { rate, codes: numbers } = timeCodesOf(times);
      const codes = numbers.map((code) => decimal(code, 5));
      const timing = [`timeCodesPerSecond = ${rate}`, `framesPerSecond = ${rate}`];
      const range = [`startTimeCode = ${codes[0]}`, `endTimeCode = ${codes.at(-1)}`];
      const metadata = [
        `defaultPrim = "${name}"`,
        'metersPerUnit = 1',
        'upAxis = "Y"',
        ...(times.length > 0 ? [...range, ...timing] : []),
        ...dictionary('customLayerData', { creator: 'Standin', ...model.licence }),
      ];
      // A layer's data stays behind when another scene references it; a prim's goes along.
      const licence = Object.keys(model.licence).length > 0 ? dictionary('customData', model.licence) : [];
      const body = [...model.body(codes), library.scope];
      const top: Prim = {
        type: model.type,
        name,
        label: character.name,
        metadata: ['kind = "component"', ...licence],
        body,
      };
      const pieces = (): Iterable<string> => layerText(metadata, top);
      if (packaged) {
        const images = [...library.files].map(([{ bytes }, path]) => ({ name: path, pieces: () => [bytes] }));
        return writeUsdz(sink, file, [{ name: `${name}.usda`, pieces }, ...images]);
      }
      for (const piece of pieces()) await sink.write(piece);
      await writeTextures(file, library.files);
    },
  };
}

/** Writes the character with its motion. A .usda's images go into a folder beside it. */
export const openUsdWriter: OpenMotionWriter = (sink, motion) => openLayer(sink, motion);

/** Writes a character at rest to a .usda or .usdz file. */
export async function convertToUsd(
  request: Pick<Motion, 'file' | 'character' | 'warn'>,
  reshape?: Reshape,
): Promise<void> {
  const { file } = request;
  if (!/^\.usd[az]$/i.test(parse(file).ext))
    throw new InputError({
      file,
      cause: 'its extension is not one of USD',
      remedy: 'End its name with .usdz or .usda.',
    });
  await writeWholeFile(file, async (sink) => (await openLayer(sink, request, reshape)).finish());
}
