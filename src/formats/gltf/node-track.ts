import type { Transform } from '../../math/matrices.js';
import type { Channels } from '../../rig/pose.js';
import { NodeKind, type Rig } from '../../rig/rig.js';
import { Track } from './tracks.js';

/** One node's keys, for whichever of its rotation and translation move. */
export class NodeTrack {
  readonly rotations: Track | undefined;
  readonly translations: Track | undefined;

  constructor(turns: boolean, shifts: boolean) {
    this.rotations = turns ? new Track() : undefined;
    this.translations = shifts ? new Track() : undefined;
  }

  add({ translation, rotation }: Omit<Transform, 'scale'>): void {
    this.rotations?.addRotation(rotation);
    this.translations?.addVector(translation);
  }
}

/** An empty track for each node that a mapping or a joint moves. The nodes in `carried` move in every way. */
export function nodeTracks(rig: Rig, channels?: Channels, carried: readonly number[] = []): Map<number, NodeTrack> {
  const jointed = (kind: NodeKind): number[] => [...rig.kinds.keys()].filter((node) => rig.kinds[node] === kind);
  const turning = new Set([...carried, ...(channels?.rotations ?? []), ...jointed(NodeKind.hinge)]);
  const shifting = new Set([...carried, ...(channels?.translations ?? []), ...jointed(NodeKind.slider)]);
  return new Map([...turning, ...shifting].map((node) => [node, new NodeTrack(turning.has(node), shifting.has(node))]));
}
