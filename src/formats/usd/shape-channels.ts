import { shownWeight } from '../../skin/expressions.js';
import type { Avatar } from '../gltf/avatar.js';
import type { ExpressionTracks } from '../gltf/tracks.js';
import { Namer } from './names.js';

export interface ShapeChannel {
  /** An identifier. */
  readonly name: string;
  readonly label: string;
  /** The weight that the file gives it. */
  readonly rest: number;
  /** One of the blend shapes that it drives: the glTF node, and the index. */
  readonly node: number;
  readonly shape: number;
}

/**
 * USD drives blend shapes by name, across all meshes. Shapes of one name share a channel, as a head's and its teeth's
 * "jawOpen" should, unless the file weights them differently.
 */
export class ShapeChannels {
  private readonly byBehaviour = new Map<string, ShapeChannel>();
  private readonly byPlace = new Map<string, ShapeChannel>();
  private readonly names = new Namer();

  constructor(private readonly avatar: Avatar) {}

  get all(): ShapeChannel[] {
    return [...this.byBehaviour.values()];
  }

  /** The channel of a glTF node's blend shape, given the names of all that node's shapes. */
  channelOf(node: number, shape: number, names: readonly string[]): ShapeChannel {
    const known = this.byPlace.get(`${node} ${shape}`);
    if (known) return known;
    const { json, vrm } = this.avatar;
    const rest = (json.nodes[node].weights ?? json.meshes[json.nodes[node].mesh ?? 0].weights)?.[shape] ?? 0;
    const uses = (vrm?.expressions ?? []).flatMap(({ name, binds }) =>
      binds
        .filter((bind) => bind.node === node && bind.shape === shape)
        .map(({ weight }) => ({ name, weight, alone: binds.length === 1 })),
    );
    const repeat = names.slice(0, shape).filter((name) => name === names[shape]).length;
    const behaviour = JSON.stringify([names[shape], repeat, rest, uses]);
    // A shape that the file only numbers is named after the expression that it is.
    const numbered = names[shape] === String(shape);
    const label = numbered ? (uses.find(({ alone }) => alone)?.name ?? `shape_${shape}`) : names[shape];
    const channel = this.byBehaviour.get(behaviour) ?? {
      name: this.names.take(label, 'shape'),
      label,
      rest,
      node,
      shape,
    };
    this.byBehaviour.set(behaviour, channel);
    this.byPlace.set(`${node} ${shape}`, channel);
    return channel;
  }

  /** Gives every channel's weight in a frame. Undefined if the expressions move none. */
  animate(tracks: ExpressionTracks): ((frame: number) => number[]) | undefined {
    const { all } = this;
    const drives = [...tracks.shownBy(this.avatar.expressions)].flatMap(([name, { values }]) => {
      const expression = this.avatar.expressions(name);
      if (!expression || values.every((value) => value === 0)) return [];
      return expression.binds
        .map(({ node, shape, weight }) => {
          const channel = all.findIndex((other) => other.node === node && other.shape === shape);
          return { channel, weightAt: (frame: number) => weight * shownWeight(expression, values[frame]) };
        })
        .filter(({ channel }) => channel >= 0);
    });
    if (drives.length === 0) return undefined;
    return (frame) => {
      const weights = all.map(({ rest }) => rest);
      for (const { channel, weightAt } of drives) weights[channel] = Math.min(1, weights[channel] + weightAt(frame));
      return weights;
    };
  }
}
