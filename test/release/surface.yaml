exports:
  InputError JOINT JOINT_NAMES createBody openRecording mapRecording openCharacter loadCast createPipeline createPose
  createWorldPose forwardKinematics openAvatar buildNormalWeights skinMatrices skinNormals skinPositions

joints:
  pelvis torso chest neck head left_collar left_shoulder left_elbow left_wrist left_hand left_hip left_knee left_ankle
  left_toe right_collar right_shoulder right_elbow right_wrist right_hand right_hip right_knee right_ankle right_toe
  left_thumb_1 left_thumb_2 left_thumb_3 left_index_1 left_index_2 left_index_3 left_middle_1 left_middle_2
  left_middle_3 left_ring_1 left_ring_2 left_ring_3 left_little_1 left_little_2 left_little_3 right_thumb_1
  right_thumb_2 right_thumb_3 right_index_1 right_index_2 right_index_3 right_middle_1 right_middle_2 right_middle_3
  right_ring_1 right_ring_2 right_ring_3 right_little_1 right_little_2 right_little_3

commands:
  serve: SOURCE --host --port --record --publish --gestures --bind --character --mapping --path --performer --performers
    --mirror --raw --layout --fps --sides --animation --body-model --show
    --control --control-scale --control-acceleration --control-tolerance
  map:
    INPUT -o --output --format --resample --character --mapping --path --performer --performers --mirror --raw --layout
    --fps --sides --animation --body-model
    --clean --start --end --bare --order --jobs --shard --skip-existing --report
  send: RECORDING --to --speed --loop --layout --fps --sides --animation --body-model
  inspect: FILE --json --layout --fps --sides --animation --body-model
  automap: CHARACTER -o --output --motion --layout --fps --sides --animation --body-model
  convert: AVATAR -o --output --audio2face
  repair: INPUT -o --output
  gestures learn: CLIPS -o --output --performer --layout --fps --sides --animation --body-model
  gestures classify: SET CLIPS --closed --performer --layout --fps --sides --animation --body-model
  gestures spot: SET RECORDING --built-in --performer --layout --fps --sides --animation --body-model

launch: model mapping source host port use_rviz gui self_joint_publisher use_sim_time

routes: / /health /api/status /api/character /api/mapping.yaml /api/gestures.json /character/model.urdf
  /api/formats /api/animations

controls:
  playback: playing time speed loop
  source: name
  character: name
  manual: values
  mirror: on
  freeze: on
  record: on
  calibrate:
  assign: chain follows
  teach: gesture seconds
  forget: gesture
  bind: gesture action
  dismiss: topic
  mark: start end
  mapping: changes
  example:
  undo:
  redo:
  export: source format clean preview
  cancel-export:
  output: address on
  look: background view
  keep:
  rename: name to
  remove: kind name
  restore: name
  empty-trash:
  control: on scale

messages:
  joint_state: time stamp name position performer slot tracking root rotations translations expressions
  body: slot joints
  gesture: name performer slot start end stamp
  error: message
  status:
    source sources playback rate latency character characters characterVersion loading performers tilt mirror frozen
    manual take gestures problems takeSeconds outputs show
  character: name format version copies rig looks channels drives chains warnings
    model mapping taught canUndo canRedo bones meshes hidden solids
