import { quat, vec3 } from 'gl-matrix';
import { createBody, type Body } from '../../body/body.js';
import { AT_EASE } from '../../body/figure.js';
import { FINGERS, JOINT, SIDES, type JointName } from '../../body/joints.js';
import { IDENTITY, newQuat } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';
import { HUMAN_BONES, type HumanBone } from '../../rig/human-bones.js';
import { parentBone } from '../../rig/human-tree.js';
import { MANNEQUIN_JOINTS } from '../../skin/figures/mannequin-joints.js';
import type { OriginalBones, Placement } from './original-bones.js';
import { fromUnity } from './protocol.js';

const newPlacement = (): { position: vec3; rotation: quat } => ({ position: newVec3(), rotation: newQuat() });

const LIMBS = {
  Shoulder: 'collar',
  UpperArm: 'shoulder',
  LowerArm: 'elbow',
  Hand: 'wrist',
  UpperLeg: 'hip',
  LowerLeg: 'knee',
  Foot: 'ankle',
  Toes: 'toe',
  Eye: 'eye',
};

/** The joint of a Body at which each bone starts. A later bone takes a joint over from an earlier one. */
const JOINTS = new Map([
  ...Object.entries({
    hips: 'pelvis',
    spine: 'torso',
    chest: 'chest',
    upperChest: 'chest',
    neck: 'neck',
    head: 'head',
  }),
  ...SIDES.flatMap((side) => [
    ...Object.entries(LIMBS).map(([bone, joint]) => [side + bone, `${side}_${joint}`]),
    ...FINGERS.flatMap((finger) =>
      HUMAN_BONES.filter((bone) => bone.toLowerCase().startsWith(side + finger)).map((bone, index) => [
        bone,
        `${side}_${finger}_${index + 1}`,
      ]),
    ),
  ]),
] as [HumanBone, JointName][]);

/** Every avatar has these, so they are there even when a sender leaves them out. */
const REQUIRED = /^(hips|spine|head|(left|right)((Upper|Lower)(Arm|Leg)|Hand|Foot))$/;

/** The mannequin's T-pose, in the world's axes, for senders that give no positions. */
const USUAL_PLACES = new Map(MANNEQUIN_JOINTS.map(({ bone, position: [x, y, z] }) => [bone, newVec3(z, x, y)]));

/** The latest that a sender has said of its avatar. Each message replaces one part, so a lost one does little harm. */
export class VmcPerformer {
  readonly expressions = new Map<string, number>();
  private readonly root = newPlacement();
  private readonly bones = new Map<HumanBone, Placement>();

  get hasSpoken(): boolean {
    return this.bones.size + this.expressions.size > 0;
  }

  /** `values` are a position and a rotation in the parent's frame, in Unity's axes. */
  place(bone: HumanBone | 'root', values: readonly number[]): void {
    const local = bone === 'root' ? this.root : newPlacement();
    fromUnity(local.position, local.rotation, values);
    if (bone !== 'root') this.bones.set(bone, local);
  }

  toBody(originalBones?: OriginalBones): Body {
    const body = createBody();
    const placed = new Map<HumanBone, Placement>();
    for (const [bone, name] of JOINTS) {
      const given = this.bones.get(bone);
      const sent = given && (originalBones?.get(bone)?.toNormalised(given) ?? given);
      if (!sent && !REQUIRED.test(bone)) continue;
      const above = parentBone(bone, (other) => placed.has(other));
      const parent = (above && placed.get(above)) ?? this.root;
      const { position, rotation } = newPlacement();
      if (sent && vec3.squaredLength(sent.position) > 0) vec3.copy(position, sent.position);
      else vec3.subtract(position, USUAL_PLACES.get(bone) ?? position, (above && USUAL_PLACES.get(above)) ?? position);
      vec3.add(position, parent.position, vec3.transformQuat(position, position, parent.rotation));
      // Arms that are never sent, as by a face tracker, hang.
      quat.multiply(rotation, parent.rotation, sent?.rotation ?? AT_EASE[name] ?? IDENTITY);
      placed.set(bone, { position, rotation });
      // The torso is the middle of the spine.
      const joint = body.joints[JOINT[bone === 'chest' && this.bones.has('upperChest') ? 'torso' : name]];
      vec3.copy(joint.position, position);
      quat.copy(joint.rotation, rotation);
      joint.confidence = 1;
      joint.hasRotation = true;
    }
    for (const [name, weight] of this.expressions) body.expressions.set(name, weight);
    return body;
  }
}
