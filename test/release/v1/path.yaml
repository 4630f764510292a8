version: 1
keys:
  - { time: 0, position: [0, 0] }
  - { time: 0.5, position: [1, 2] }
