# Names that the second release adds to ../surface.yaml, where its flags and commands are.
routes: /api/timeline /api/report /api/report?clean /holistic/holistic.js

outputs: .bvh .csv .fbx .glb .jsonl .mcap .npz .pkl .usda .usdz .vrma

npz: fps joint_names body_names joint_pos joint_vel body_pos_w body_quat_w body_lin_vel_w body_ang_vel_w

pkl: fps root_pos root_rot dof_pos local_body_pos link_body_list

messages:
  control: state scale
  show: folder saved unkept items trash look
  export: id source preview share files warnings
  timeline: lost gestures
  report: figures moments
  drop: faults notes

# With --control arm/joint_trajectory=front_knee --control desk/commands=desk_tilt
ros:
  published: standin/joint_states standin/robot_description /tf gestures arm/joint_trajectory desk/commands
  heard: joint_states enable disable recalibrate follow_clock use_sim_time world_frame frame_prefix mirror
    self_joint_publisher publish_idle

osc: tracked joint/desk_tilt body/position body/head body/left_hand body/right_hand body/heading body/lean
  body/hands_apart body/energy
