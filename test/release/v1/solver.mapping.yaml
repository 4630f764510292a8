# A Standin mapping. Use it with --mapping, or keep it beside the character as NAME.mapping.yaml.

version: 1
solver:
  # base: free, wheeled or fixed. A chain is named by its first joint.
  # follows: left_arm, right_arm, left_leg, right_leg, trunk, head, none.
  # style: copy points as the performer does; relative moves from the character's rest, and takes a gain.
  base: free
  chains:
    # front leg: 4 joints, to front_knee
    - { chain: front_hip_lift, follows: right_arm, style: relative }
    # hind left leg: 2 joints, to left_knee
    - { chain: left_hip, follows: left_leg, style: relative }
    # hind right leg: 2 joints, to right_knee
    - { chain: right_hip, follows: right_leg, style: relative }
    # trunk
    - { chain: mast_lean, follows: trunk, style: relative }
    # head
    - { chain: desk_tilt, follows: head, style: relative }
