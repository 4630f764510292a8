# yaml-language-server: $schema=../docs/mapping.schema.json
# Each measure counts from the performer's neutral pose, so the stand stands level when they stand at ease.
version: 1
root: { walk: true }
rules:
  # The legs walk by themselves, and pass to these rules as the performer raises the arm or kicks.
  # The right arm is the front leg. Its knee opens as the elbow bends, which lifts the foot like a hand.
  - joints: [front_hip_lift, front_hip_swing, front_hip_twist]
    rotation: [chest, right_shoulder]
    axes: [right, back, up]
    relative: true
  - { joint: front_knee, angle: [right_shoulder, right_elbow, right_wrist], relative: true, scale: -1 }

  # The legs are the other two.
  - { joint: left_hip, angle: [left_hip, left_knee], from: down, relative: true, scale: 0.8 }
  - { joint: left_knee, angle: [left_hip, left_knee, left_ankle], relative: true, scale: 0.6 }
  - { joint: right_hip, angle: [right_hip, right_knee], from: down, relative: true, scale: 0.8 }
  - { joint: right_knee, angle: [right_hip, right_knee, right_ankle], relative: true, scale: 0.6 }

  # The mast bows with the trunk. A Kinect's head is fixed to the trunk, so the left arm tilts the desk instead.
  - joints: [null, mast_lean, null]
    rotation: [world, chest]
    axes: [up, left, forward]
    relative: true
  - { joint: desk_tilt, angle: [neck, pelvis, left_shoulder, left_wrist], relative: true, scale: 0.3 }
