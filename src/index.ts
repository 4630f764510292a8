// The library. Whatever is exported here must keep working in every later release.
export { InputError } from './errors.js';

export { createBody, type Body, type BodyJoint, type Frame } from './body/body.js';
export { JOINT, JOINT_NAMES, type JointName } from './body/joints.js';
export type { Recording, RecordingOptions } from './body/recording.js';
export { openRecording } from './formats/open-recording.js';

export { openCharacter } from './formats/open-character.js';
export type { Character } from './rig/character.js';
export { createWorldPose, forwardKinematics, type WorldPose } from './rig/kinematics.js';
export { createPose, type Pose } from './rig/pose.js';
export type { Joint, Rig } from './rig/rig.js';

export { loadCast, type CastOptions } from './stage/cast.js';
export type { Cast, Performance } from './stage/events.js';
export { mapRecording, type MapOptions } from './stage/map-recording.js';
export { createPipeline, type MotionPipeline, type PipelineOptions } from './stage/pipeline.js';

export { openAvatar } from './formats/gltf/avatar.js';
export { buildNormalWeights } from './skin/normal-weights.js';
export { skinNormals } from './skin/normals.js';
export { skinMatrices, skinPositions } from './skin/skinning.js';
