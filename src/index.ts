// The library. Whatever is exported here must keep working in every later release.
export { InputError, type Fault } from './errors.js';

export type { Body, BodyJoint, Frame } from './body/body.js';
export { createBody, JOINT, JOINT_NAMES, type JointName } from './library/bodies.js';
export type { Recording, RecordingOptions } from './body/recording.js';
export { mapRecording, openRecording } from './library/recordings.js';
export type { MapOptions } from './batch/map-recording.js';

export { openAvatar, openCharacter, type Avatar, type Character } from './library/characters.js';
export { createWorldPose, forwardKinematics, type WorldPose } from './rig/kinematics.js';
export { createPose, type Pose } from './rig/pose.js';
export type { Joint, Rig } from './rig/rig.js';

export { loadCast, type Cast, type CastOptions } from './library/casts.js';
export { createPipeline, type Pipeline, type PipelineOptions } from './library/pipeline.js';
export type { Performance } from './pipeline/cast.js';

export type { Skin, SkinMesh } from './skin/mesh.js';
export { buildNormalWeights, type NormalWeights } from './skin/normal-weights.js';
export { skinNormals, type NormalOptions } from './skin/normals.js';
export { skinMatrices, skinPositions } from './skin/skinning.js';
