// An FBX as a glTF, so that all that is done with avatars and their animations is done with it too.
import { Bone, Matrix4, Mesh, SkinnedMesh, type AnimationClip, type KeyframeTrack, type Object3D } from 'three';
import type { vec3 } from 'gl-matrix';
import { InputError } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import { decomposeMatrix } from '../../math/matrices.js';
import type { ByteSource } from '../bytes.js';
import { AssetBuilder } from '../gltf/builder.js';
import { checkGltf } from '../gltf/check.js';
import type { Asset } from '../gltf/container.js';
import { damaged } from '../gltf/json.js';
import { AnimationBuilder, type Path } from '../gltf/tracks.js';
import { remembered } from '../mesh/mesh.js';
import { Resources } from '../urdf/resources.js';
import { loadFbx, type LoadedFbx } from './load.js';
import { MeshCopier } from './read-meshes.js';

/** Scales are left out, as they are of any motion that is read. */
const PATHS: Readonly<Record<string, Path | undefined>> = {
  position: 'translation',
  quaternion: 'rotation',
};
const Z_UP_TO_Y_UP = [-Math.SQRT1_2, 0, 0, Math.SQRT1_2];

type Nodes = ReadonlyMap<Object3D, number>;

/** FBX's InheritType by which a node undoes its parent's own scale. Maya's joints have it. */
const COMPENSATES_SCALE = 2;

/** The loader gets such a node's scale wrong when its parent compensates too. */
function scaleOf(object: Object3D, loaded: vec3): number[] {
  type Stated = { inheritType?: number; scale?: number[] } | undefined;
  const [own, above] = [object, object.parent].map((each) => each?.userData.transformData as Stated);
  if (own?.inheritType !== COMPENSATES_SCALE) return [...loaded];
  return [0, 1, 2].map((axis) => (own.scale?.[axis] ?? 1) / (above?.scale?.[axis] || 1));
}

/** The glTF's node for each object. A bone that several skins share is a stack of objects, and one node. */
function addNodes(builder: AssetBuilder, { top, isZUp, metres }: LoadedFbx, file: string): Nodes {
  const nodes = new Map<Object3D, number>();
  const idOf = (object: Object3D | null): unknown => (object as { ID?: number } | null)?.ID;
  const above = isZUp ? builder.addNode({ name: 'Z_UP', rotation: Z_UP_TO_Y_UP }) : -1;
  const waiting = [{ object: top as Object3D, parent: above }];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { object, parent } = next;
    if (nodes.size > LIMITS.rigNodes)
      throw new InputError({
        file,
        cause: `it has more nodes than the limit of ${LIMITS.rigNodes}`,
        remedy: 'Export the character alone.',
      });
    if (!object.matrix.elements.every(Number.isFinite))
      throw damaged(file, undefined, `the place of "${object.name}" is not a number`);
    const { translation, rotation, scale } = decomposeMatrix(object.matrix.elements);
    const transform = {
      translation: [...translation].map((value) => value * metres),
      rotation: [...rotation],
      scale: scaleOf(object, scale),
    };
    const isOwn = idOf(object) !== undefined && idOf(object) !== idOf(object.parent);
    const node = isOwn
      ? builder.addNode({ name: String(object.userData.originalName ?? ''), ...transform }, parent)
      : parent;
    if (node >= 0) nodes.set(object, node);
    for (const child of object.children.toReversed()) waiting.push({ object: child, parent: node });
  }
  return nodes;
}

/** Returns the skin's joint for each of the mesh's bones. */
function addSkin(builder: AssetBuilder, mesh: SkinnedMesh, nodes: Nodes, metres: number): number[] | undefined {
  const { bones = [], boneInverses = [] } = (mesh.skeleton as SkinnedMesh['skeleton'] | undefined) ?? {};
  const bound = Array.from(bones, (bone) => nodes.get(bone) ?? -1);
  const joints = [...new Set(bound)].filter((node) => node >= 0);
  if (joints.length === 0) return undefined;
  const matrices = joints.flatMap((node) => {
    const { elements } = new Matrix4().multiplyMatrices(boneInverses[bound.indexOf(node)], mesh.bindMatrix);
    return elements.map((value, at) => (at === 15 ? 1 : at >= 12 ? value * metres : value));
  });
  const inverseBindMatrices = builder.addAccessor(Float32Array.from(matrices), 'MAT4');
  builder.json.nodes[nodes.get(mesh) ?? 0].skin = builder.json.skins.push({ joints, inverseBindMatrices }) - 1;
  return bound.map((node) => Math.max(0, joints.indexOf(node)));
}

function addAnimation(builder: AssetBuilder, clip: AnimationClip, nodes: Nodes, metres: number): void {
  const tracks = clip.tracks.filter(({ times }) => times.length > 0);
  if (tracks.length === 0) return;
  const animation = new AnimationBuilder(builder, clip.name, new Float32Array(1));
  const addTimes = (times: Float32Array): number => builder.addAccessor(times, 'SCALAR', { bounds: true });
  const shapeTracks = new Map<Mesh, [shape: number, KeyframeTrack][]>();
  const animated = new Set<string>();
  for (const track of tracks) {
    const [, name, property, shape] = /^(.*)\.(\w+)(?:\[(\d+)\])?$/s.exec(track.name) ?? [];
    // Tracks go by name, which a mesh may share with a bone.
    const named = [...nodes.keys()].filter((object) => object.name === name);
    const path = PATHS[property];
    const object = named.find((other) => other instanceof (path ? Bone : Mesh)) ?? named[0];
    const node = nodes.get(object);
    if (node === undefined || animated.has(track.name)) continue;
    animated.add(track.name);
    if (path)
      animation.animate(
        node,
        path,
        path === 'translation' ? track.values.map((value) => value * metres) : track.values,
        addTimes(track.times),
      );
    else if (object instanceof Mesh && builder.json.nodes[node].mesh !== undefined)
      remembered(shapeTracks, object, () => []).push([Number(shape), track]);
  }
  // glTF keys all of a mesh's blend shapes together.
  for (const [mesh, own] of shapeTracks) {
    const times = Float32Array.from(new Set(own.flatMap(([, track]) => [...track.times]))).sort();
    const count = mesh.geometry.morphAttributes.position?.length ?? 0;
    const weights = new Float32Array(times.length * count);
    for (const [shape, track] of own) {
      const curve = track.InterpolantFactoryMethodLinear(new Float32Array(1));
      times.forEach((time, key) => (weights[key * count + shape] = curve.evaluate(time)[0]));
    }
    animation.animate(nodes.get(mesh) ?? 0, 'weights', weights, addTimes(times));
  }
}

/** Reads a binary or text FBX, in metres and with y up. Textures that it does not hold are looked for around `path`. */
export async function readFbxAsset(
  source: ByteSource,
  path: string,
  warn: (message: string) => void,
  isDropped = false,
): Promise<Asset> {
  const [file, loaded] = [source.name, await loadFbx(source)];
  const { top, metres } = loaded;
  const builder = new AssetBuilder();
  builder.json.scenes.push({});
  const nodes = addNodes(builder, loaded, file);
  const meshes = new MeshCopier(builder, metres, { resources: new Resources(path, isDropped), file, warn });
  for (const [object, node] of nodes) {
    const isSkinned = object instanceof SkinnedMesh && (object as SkinnedMesh).geometry.hasAttribute('skinIndex');
    if (object instanceof Mesh)
      await meshes.add(
        node,
        object as Mesh,
        isSkinned ? addSkin(builder, object as SkinnedMesh, nodes, metres) : undefined,
      );
  }
  for (const clip of top.animations) addAnimation(builder, clip, nodes, metres);
  const asset = builder.finish();
  checkGltf(asset.json, file);
  return { ...asset, convertedFrom: 'FBX' };
}
