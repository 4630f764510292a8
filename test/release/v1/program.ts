// A program written against version 1 of the library. It must compile and run as it stands.
import {
  JOINT,
  JOINT_NAMES,
  InputError,
  createBody,
  createPipeline,
  loadCast,
  mapRecording,
  openRecording,
} from 'standin';
import { createPose, createWorldPose, forwardKinematics, openAvatar, openCharacter } from 'standin';
import { buildNormalWeights, skinMatrices, skinNormals, skinPositions } from 'standin';
import type { Avatar, Body, BodyJoint, Cast, CastOptions, Character, Fault, Frame, Joint, JointName } from 'standin';
import type { MapOptions, NormalOptions, NormalWeights, Performance, Pipeline, PipelineOptions, Pose } from 'standin';
import type { Recording, RecordingOptions, Rig, Skin, SkinMesh, WorldPose } from 'standin';

const [fixtures, output] = process.argv.slice(2);

async function replay() {
  const reading: RecordingOptions = { fps: 30, sides: 'auto', layout: undefined, animation: undefined };
  const recording: Recording = await openRecording(`${fixtures}/take.mcap`, reading);
  const casting: CastOptions = {
    character: 'stand',
    mapping: `${fixtures}/rules.mapping.yaml`,
    path: `${fixtures}/path.yaml`,
  };
  const cast: Cast = await loadCast(casting);
  const rig: Rig = cast.character.rig;
  const options: PipelineOptions = { kind: recording.kind, raw: true, mirror: false, performers: 2 };
  const pipeline: Pipeline = createPipeline(cast, options);
  const world: WorldPose = createWorldPose(rig);
  let last: readonly Performance[] = [];
  for await (const frame of recording.frames(0.25)) last = pipeline.process(frame);
  const base = forwardKinematics(world, rig, last[0].pose).positions[0];

  let progress = 0;
  const mapping: MapOptions = {
    performer: 'second',
    onWarning: console.error,
    onProgress: (share) => (progress = share),
  };
  await mapRecording(recording, cast, output, mapping);
  const { name, format, frameCount, duration, assumed, unusedJoints, warnings } = recording;
  return {
    described: [typeof name, typeof format, frameCount, duration > 0, typeof assumed, unusedJoints, warnings],
    performers: last.map(({ slot, id, tracking, body }) => [
      slot,
      id,
      tracking,
      body.joints.length === JOINT_NAMES.length,
    ]),
    smile: last[0].pose.expressions.get('happy'),
    onPath: base[1] / base[0],
    progress,
  };
}

async function ownTracker() {
  const cast = await loadCast();
  const places: [JointName, number[]][] = [
    ['pelvis', [0, 0, 1]],
    ['left_shoulder', [0, 0.2, 1.5]],
    ['right_shoulder', [0, -0.2, 1.5]],
    ['right_elbow', [0, -0.2, 1.2]],
    ['right_wrist', [0.3, -0.2, 1.2]],
  ];
  const body: Body = createBody('me');
  for (const [name, place] of places) {
    const joint: BodyJoint = body.joints[JOINT[name]];
    place.forEach((value, axis) => (joint.position[axis] = value));
    joint.confidence = 1;
    joint.hasRotation = false;
  }
  const frame: Frame = { time: 0, bodies: [body] };
  const pipeline = createPipeline(cast);
  pipeline.restart();
  pipeline.recalibrate();
  const [{ pose }] = pipeline.process(frame);
  const knee = cast.character.rig.joints.findIndex(({ name }: Joint) => name === 'front_knee');
  const { lower, upper, velocity, node, mimic } = cast.character.rig.joints[knee];
  return { knee: pose.values[knee], limited: lower < upper && velocity > 0 && node > 0 && !mimic };
}

async function skinning() {
  const character: Character = await openCharacter('cylinder');
  const avatar: Avatar = await openAvatar(character);
  const { mesh, skin }: { name: string; mesh: SkinMesh; skin: Skin } = avatar.meshes[0];
  const [normalWeights]: NormalWeights[] = buildNormalWeights([mesh]);
  const options: NormalOptions = { normalWeights, gradient: true, shapeWeights: [] };
  const pose: Pose = createPose(character.rig);
  const topAt = (bend: number) => {
    pose.values[2] = bend;
    const matrices = skinMatrices(new Float64Array(skin.inverseBinds.length), skin, character.rig, pose);
    const normals = skinNormals(new Float32Array(mesh.normals.length), mesh, matrices, options);
    const positions = skinPositions(new Float32Array(mesh.positions.length), mesh, matrices, []);
    return {
      top: Math.max(...positions.filter((_, at) => at % 3 === 2)),
      normal: Math.hypot(...normals.subarray(0, 3)),
    };
  };
  const [straight, bent] = [topAt(0), topAt(1.2)];
  return { stoops: bent.top < straight.top, normal: bent.normal };
}

const fault = await openRecording('missing.bag').then(
  () => undefined,
  (error: unknown): Fault | undefined => (error instanceof InputError ? error.fault : undefined),
);
console.log(JSON.stringify({ replay: await replay(), own: await ownTracker(), skinning: await skinning(), fault }));
