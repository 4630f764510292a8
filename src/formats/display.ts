// How a character is shown and saved, which are the only matters that depend on the kind of its file.
import type { CharacterMessage } from '../protocol/character.js';
import type { Character } from '../rig/character.js';
import { decodeGlb, encodeGlb } from './gltf/container.js';
import { displayUrdf } from './urdf/display.js';

/** The output format that suits a character best. */
export function naturalFormatOf({ looks }: Character): string {
  return { urdf: 'csv', gltf: 'glb', skeleton: 'bvh' }[looks.kind];
}

/** What a viewer should load. `folder` is where it finds the files of `displayFile`. */
export function displayOf({ looks }: Character, folder: string): CharacterMessage['looks'] {
  if (looks.kind === 'urdf') return { kind: 'urdf', url: `${folder}model.urdf` };
  return looks.kind === 'gltf' ? { kind: 'gltf', url: `${folder}model.glb`, gltfNodes: looks.gltfNodes } : looks;
}

/** One of a character's own files, as its content or its path. The name is looked up in a list, and never followed. */
export function displayFile(
  { looks, rig }: Character,
  name: string,
): { content: Uint8Array | string } | { path: string } | undefined {
  if (looks.kind === 'gltf' && name === 'model.glb') return { content: looks.glb };
  if (looks.kind !== 'urdf') return undefined;
  if (name === 'model.urdf') return { content: displayUrdf(rig, looks, 'files/') };
  const file = name.replace(/^files\//, '');
  return Object.hasOwn(looks.files, file) ? { path: looks.files[file] } : undefined;
}

/** What a copy of a character needs: other files by relative name, and its content where the original has more parts. */
export function portableForm(
  { looks, format }: Character,
  path: string,
): { content?: Uint8Array | string; files: Readonly<Record<string, string>> } {
  if (looks.kind === 'urdf') return { content: format === 'URDF' ? undefined : looks.xml, files: looks.files };
  return { content: looks.kind === 'gltf' && /\.(gltf|fbx)$/i.test(path) ? looks.glb : undefined, files: {} };
}

/** The character without the meshes that some nodes hold. */
export function withoutMeshes(character: Character, nodes: readonly number[]): Character {
  const { looks, rig, name } = character;
  if (nodes.length === 0 || looks.kind === 'skeleton') return character;
  const surface = character.surface.filter(({ mesh }) => !nodes.includes(rig.names.indexOf(mesh)));
  if (looks.kind === 'urdf')
    return {
      ...character,
      surface,
      looks: { ...looks, visuals: looks.visuals.filter(({ node }) => !nodes.includes(node)) },
    };
  const { json, binary } = decodeGlb(looks.glb, name);
  const hidden = nodes.map((node) => looks.gltfNodes[node]);
  for (const index of hidden)
    Object.assign(json.nodes[index], { mesh: undefined, skin: undefined, weights: undefined });
  for (const animation of json.animations)
    animation.channels = animation.channels.filter(
      ({ target }) => target.path !== 'weights' || !hidden.includes(target.node ?? -1),
    );
  json.animations = json.animations.filter(({ channels }) => channels.length > 0);
  return { ...character, surface, looks: { ...looks, glb: encodeGlb({ json, binary }) } };
}

/** The large buffers that a thread can hand over instead of copying. */
export function buffersOf({ looks }: Character): ArrayBuffer[] {
  return looks.kind === 'gltf' ? [looks.glb.buffer as ArrayBuffer] : [];
}
