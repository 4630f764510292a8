import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { newQuat, relativeRotation, unrotate } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';
import type { Character } from '../../rig/character.js';
import { createWorldPose, forwardKinematics, type WorldPose } from '../../rig/kinematics.js';
import type { Pose } from '../../rig/pose.js';
import { NodeKind } from '../../rig/rig.js';
import type { JointState, RosTime, TransformStamped } from '../../recognise/ros/messages.js';

export const WORLD_FRAME = 'world';

/** The namespace of one of several copies of the character, with its slash; nothing for a single one. */
export function performerPrefix(slot: number, copies: number): string {
  return copies > 1 ? `performer_${slot + 1}/` : '';
}

export function toTransform(
  stamp: RosTime,
  [parent, child]: readonly [string, string],
  position: ReadonlyVec3,
  rotation: ReadonlyQuat,
): TransformStamped {
  return {
    header: { stamp, frame_id: parent },
    child_frame_id: child,
    transform: {
      translation: { x: position[0], y: position[1], z: position[2] },
      rotation: { x: rotation[0], y: rotation[1], z: rotation[2], w: rotation[3] },
    },
  };
}

const position = newVec3();
const rotation = newQuat();

/** A character's poses as ROS messages. */
export class CharacterMessages {
  private readonly jointNames: string[];
  private readonly world: WorldPose;
  /** The nodes that robot_state_publisher cannot place: a URDF's root and floating links, and all of an avatar. */
  private readonly nodes: number[];

  constructor(private readonly character: Character) {
    const { rig, looks } = character;
    this.jointNames = rig.joints.map(({ name }) => name);
    this.world = createWorldPose(rig);
    this.nodes = [...rig.names.keys()].filter(
      (node) => looks.kind !== 'urdf' || rig.parents[node] < 0 || rig.kinds[node] === NodeKind.free,
    );
  }

  /** Nothing for a character without hinges or sliders. */
  jointState(stamp: RosTime, pose: Pose): JointState | undefined {
    if (this.jointNames.length === 0) return undefined;
    const header = { stamp, frame_id: '' };
    return { header, name: this.jointNames, position: [...pose.values], velocity: [], effort: [] };
  }

  /** In metres. With an empty `worldFrame` the root is left for someone else to place. */
  transforms(stamp: RosTime, pose: Pose, prefix: string, worldFrame = WORLD_FRAME): TransformStamped[] {
    const { rig } = this.character;
    const onlyRoot = this.nodes.length === 1;
    const { positions, rotations } = forwardKinematics(this.world, rig, pose, onlyRoot ? this.nodes : undefined);
    return this.nodes.flatMap((node) => {
      const parent = rig.parents[node];
      const child = prefix + rig.names[node];
      if (parent < 0) {
        // A URDF may have the world as a link of its own, and a frame cannot be its own ancestor.
        if (worldFrame === '' || (prefix === '' && rig.names.includes(worldFrame))) return [];
        return [toTransform(stamp, [worldFrame, child], positions[node], rotations[node])];
      }
      unrotate(position, vec3.subtract(position, positions[node], positions[parent]), rotations[parent]);
      quat.normalize(rotation, relativeRotation(rotation, rotations[parent], rotations[node]));
      return [toTransform(stamp, [prefix + rig.names[parent], child], position, rotation)];
    });
  }
}
