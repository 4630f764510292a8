import type { Document } from '@gltf-transform/core';
import { InputError } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import { writeQuat, writeVec3 } from '../../math/flat.js';
import { clamp } from '../../math/scalars.js';
import type { Clip } from '../../rig/clip.js';
import { createPose, type Pose } from '../../rig/pose.js';
import { readVrm, shapeNamesOf } from '../../skin/vrm.js';
import { damaged, type GltfJson } from './json.js';
import { Sampler } from './sampler.js';
import { withEvenSigns, type NodeTree } from './tree.js';

/** Seconds. Keys further apart than this were set by hand, and frames are added between them. */
const SPARSE_GAP = 1 / 8;
/** Seconds. Keys of different channels that lie closer than this are one frame. */
const SAME_TIME = 1e-4;

interface Channel {
  readonly sampler: Sampler;
  apply(pose: Pose, time: number): void;
}

/** The channels of one animation that move a node of the Rig, or an expression. Scales are left out. */
export function readChannels(
  json: GltfJson,
  document: Document,
  index: number,
  { gltfNodes }: NodeTree,
  file: string,
): Channel[] {
  const samplers = document.getRoot().listAnimations()[index].listSamplers();
  const expressions = readVrm(json)?.expressions ?? [];
  return json.animations[index].channels.flatMap(
    ({ sampler: which, target: { node: target = -1, path } }, at): Channel[] => {
      const node = gltfNodes.indexOf(target);
      if (node < 0) return [];
      const names = path === 'weights' ? shapeNamesOf(json.meshes[json.nodes[target].mesh ?? -1]) : [];
      const width = path === 'rotation' ? 4 : path === 'translation' ? 3 : names.length;
      if (width === 0) return [];
      const sampler = new Sampler(samplers[which], width, path === 'rotation');
      const { fault } = sampler;
      if (fault) throw damaged(file, `animations[${index}].channels[${at}]`, fault);
      if (path === 'translation')
        names.push(
          ...expressions
            .filter((one) => one.node === target)
            .map((one) => one.name)
            .slice(0, 1),
        );
      if (names.length === 0) {
        const field = path === 'rotation' ? 'rotations' : 'translations';
        return [{ sampler, apply: (pose, time) => sampler.sample(pose[field], node * width, time) }];
      }
      const weights = new Float64Array(width);
      const apply = (pose: Pose, time: number): void => {
        sampler.sample(weights, 0, time);
        // Meshes share shape names, and one that is at rest must not undo another.
        names.forEach((name, shape) => weights[shape] > 0 && pose.expressions.set(name, clamp(weights[shape], 0, 1)));
      };
      return [{ sampler, apply }];
    },
  );
}

/** Every time at which a channel has a key, with long gaps filled at `fps`. */
function frameTimes(channels: readonly Channel[], fps: number, file: string): number[] {
  const lists = [...new Set(channels.map(({ sampler }) => sampler.times))];
  const longest = lists.reduce((best, list) => (list.length > best.length ? list : best));
  const all = new Set<number>();
  for (const list of lists) for (const time of list) all.add(time);
  const own = new Set(longest);
  const times: number[] = [];
  for (const time of Float64Array.from(all).sort()) {
    const last = times.at(-1) ?? time;
    const steps = time - last > SPARSE_GAP ? Math.round((time - last) * fps) : 1;
    if (times.length + steps > LIMITS.gltfFrames) {
      const cause = `its animation has more than the limit of ${LIMITS.gltfFrames} frames`;
      throw new InputError({ file, cause, remedy: 'Check that its times are in seconds.' });
    }
    for (let step = 1; step < steps; step++) times.push(last + ((time - last) * step) / steps);
    if (times.length === 0 || time - last > SAME_TIME || (own.has(time) && own.has(last))) times.push(time);
    else times[times.length - 1] = time;
  }
  return times;
}

export function createClip(
  json: GltfJson,
  { rig, gltfNodes }: NodeTree,
  channels: readonly Channel[],
  fps: number,
  file: string,
): Clip {
  const times = frameTimes(channels, fps, file);
  return {
    rig,
    frameCount: times.length,
    duration: times[times.length - 1] - times[0],
    *keys(from = 0) {
      const pose = createPose(rig);
      // What an animation does not move stays as the file's nodes have it, which need not be the rest pose.
      gltfNodes.forEach((index, node) => {
        const { translation, rotation } = withEvenSigns(json.nodes[index]);
        writeVec3(pose.translations, node, translation);
        writeQuat(pose.rotations, node, rotation);
      });
      for (const time of times) {
        if (time - times[0] < from) continue;
        for (const name of pose.expressions.keys()) pose.expressions.set(name, 0);
        for (const channel of channels) channel.apply(pose, time);
        yield { time: time - times[0], pose };
      }
    },
  };
}
