import { quat, vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { newQuat, relativeRotation, unrotate } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';
import type { Character } from '../../rig/character.js';
import { createWorldPose, forwardKinematics, localTransform, type WorldPose } from '../../rig/kinematics.js';
import type { Pose } from '../../rig/pose.js';
import { NodeKind } from '../../rig/rig.js';
import type { JointState, RosTime, TransformStamped } from '../../recognise/ros/messages.js';
import { typeOf } from '../urdf/joints.js';
import { childElement, childElements, parseXml } from '../xml.js';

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

const ROOT_LINK = [0];
const position = newVec3();
const rotation = newQuat();

/** The links that robot_state_publisher cannot place. It takes a planar joint as fixed, and sends that itself. */
function floatingLinks(xml: string, file: string): string[] {
  return childElements(parseXml(xml, file).documentElement ?? undefined, 'joint')
    .filter((joint) => typeOf(joint) === 'floating')
    .map((joint) => childElement(joint, 'child')?.getAttribute('link') ?? '');
}

/** A character's poses as ROS messages. */
export class CharacterMessages {
  private readonly jointNames: string[];
  private readonly world: WorldPose;
  private readonly nodes: number[];

  /** Without `everyLink`, a robot's transforms leave out those that robot_state_publisher sends. */
  constructor(
    private readonly character: Character,
    { everyLink = false } = {},
  ) {
    const { rig, looks, name } = character;
    this.jointNames = rig.joints.map((joint) => joint.name);
    this.world = createWorldPose(rig);
    this.nodes = [...rig.names.keys()];
    if (everyLink || looks.kind !== 'urdf') return;
    const floating = rig.kinds.includes(NodeKind.free) ? floatingLinks(looks.xml, name) : [];
    this.nodes = this.nodes.filter((node) => rig.parents[node] < 0 || floating.includes(rig.names[node]));
  }

  /** Nothing for a character without hinges or sliders. */
  jointState(stamp: RosTime, pose: Pose): JointState | undefined {
    if (this.jointNames.length === 0) return undefined;
    const header = { stamp, frame_id: '' };
    return { header, name: this.jointNames, position: [...pose.values], velocity: [], effort: [] };
  }

  /** In metres. With an empty `worldFrame` the root is left for someone else to place. */
  transforms(stamp: RosTime, pose: Pose, prefix: string, worldFrame = WORLD_FRAME): TransformStamped[] {
    const { rig, looks } = this.character;
    // A robot's local transforms are in metres as they stand. An avatar's are in its file's units, and may be scaled.
    const isRobot = looks.kind === 'urdf';
    const { positions, rotations } = forwardKinematics(this.world, rig, pose, isRobot ? ROOT_LINK : undefined);
    return this.nodes.flatMap((node) => {
      const parent = rig.parents[node];
      const child = prefix + rig.names[node];
      if (parent < 0) {
        // A URDF may have the world as a link of its own, and a frame cannot be its own ancestor.
        if (worldFrame === '' || (prefix === '' && rig.names.includes(worldFrame))) return [];
        return toTransform(stamp, [worldFrame, child], positions[node], rotations[node]);
      }
      if (isRobot) localTransform(position, rotation, rig, pose, node);
      else {
        unrotate(position, vec3.subtract(position, positions[node], positions[parent]), rotations[parent]);
        quat.normalize(rotation, relativeRotation(rotation, rotations[parent], rotations[node]));
      }
      return toTransform(stamp, [prefix + rig.names[parent], child], position, rotation);
    });
  }
}
