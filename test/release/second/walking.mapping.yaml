version: 1
rules:
  - { joint: front_knee, angle: [right_shoulder, right_elbow, right_wrist], scale: -1 }
root: { walk: true, travel: 0.5, turn: false }
