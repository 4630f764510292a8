import { composeMatrix } from '../../math/matrices.js';
import type { HumanBones } from '../../rig/human-bones.js';
import type { BindPose } from './binding.js';
import { bindCharacter } from './bound-character.js';
import { licenceOf } from './licence.js';
import { MaterialLibrary } from './material.js';
import { meshPrim } from './mesh-prim.js';
import type { Model, ModelRequest } from './model.js';
import { Namer } from './names.js';
import { controlRig } from './retargeting.js';
import { SkelAnimation } from './skel-animation.js';
import { Skeleton } from './skeleton.js';
import type { Surface } from './surface.js';
import { list, matrix, strings, type Prim } from './text.js';

/** Changes the meshes before they are written. It is told which joint each bone is. */
export type Reshape = (surfaces: Surface[], skeleton: Skeleton, bones: HumanBones) => Surface[];

const SKELETON = 'Skeleton';
const ANIMATION = 'Animation';

function skeletonEntries(skeleton: Skeleton, bindPose: BindPose): string[] {
  const { joints } = skeleton;
  const renamed = joints.some(({ path, label }) => path.slice(path.lastIndexOf('/') + 1) !== label);
  return [
    `uniform token[] joints = ${strings(joints.map(({ path }) => path))}`,
    `uniform matrix4d[] bindTransforms = ${list(joints.map((_, joint) => matrix(bindPose.transformOf(joint))))}`,
    `uniform matrix4d[] restTransforms = ${list(joints.map(({ rest }) => matrix(composeMatrix(rest))))}`,
    ...(renamed ? [`custom uniform string[] standin:sourceNames = ${strings(joints.map(({ label }) => label))}`] : []),
  ];
}

/** An avatar or a bare skeleton as a SkelRoot. */
export async function skelModel(request: ModelRequest, reshape?: Reshape): Promise<Model> {
  const { path, library } = request;
  const { avatar, humanoid, bones, skeleton, bindPose, shapes, surfaces, moving } = await bindCharacter(request);
  const names = new Namer(SKELETON, MaterialLibrary.SCOPE);
  const meshes = (reshape?.(surfaces, skeleton, bones) ?? surfaces).map((surface) =>
    meshPrim(names.take(surface.name, 'mesh'), surface, library, `${path}/${SKELETON}`),
  );
  const animation = new SkelAnimation(skeleton, moving, shapes);

  return {
    type: 'SkelRoot',
    licence: avatar ? licenceOf(avatar) : {},
    record: (pose) => animation.record(pose),
    body(timeCodes) {
      const motion = animation.entries(timeCodes);
      const prim: Prim = {
        type: 'Skeleton',
        name: SKELETON,
        schemas: humanoid ? ['SkelBindingAPI', 'ControlRigAPI'] : ['SkelBindingAPI'],
        body: [
          ...skeletonEntries(skeleton, bindPose),
          ...(humanoid ? controlRig(skeleton, humanoid) : []),
          motion.length > 0 && `rel skel:animationSource = <${path}/${SKELETON}/${ANIMATION}>`,
          motion.length > 0 && { type: 'SkelAnimation', name: ANIMATION, body: motion },
        ],
      };
      return [prim, ...meshes];
    },
  };
}
