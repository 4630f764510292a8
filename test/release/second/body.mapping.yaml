version: 1
body:
  solid: true
  hide: []
  shapes:
    - { on: Head, scale: 0 }
    - { on: Head, ball: 0.3, at: [0, 0, 0.1] }
