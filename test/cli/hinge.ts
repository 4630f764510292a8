import { chainUrdf, writeScratch } from '../support/performing.js';

/** The flags for a robot of one joint. It opens a second sooner than the stand, for tests in which any character will do. */
export const onHinge = () => [
  '--character',
  writeScratch('hinge.urdf', chainUrdf(['j0'])),
  '--mapping',
  writeScratch(
    'hinge.yaml',
    'version: 1\nroot: {}\nrules: [{ joint: j0, angle: [right_shoulder, right_elbow, right_wrist] }]',
  ),
];
