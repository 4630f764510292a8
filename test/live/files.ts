// Small files to drop on a service.
import { toSkeletonMessage } from '../../src/protocol/skeleton.js';
import { bendingRightElbow, chainUrdf, framesOf } from '../support/performing.js';

/** Two seconds in which the right elbow bends at `speed`, as clean animation. */
export const bending = (speed = 0.8) =>
  framesOf(2, 10, (time) => [bendingRightElbow(speed * time)])
    .map((frame) => JSON.stringify({ ...toSkeletonMessage(frame), kind: 'clip' }))
    .join('\n');

export const TRIANGLE =
  'solid t\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 0.1 0 0\nvertex 0 0.1 0.1\nendloop\nendfacet\nendsolid t\n';

/** An arm of two joints, whose base is the mesh `TRIANGLE`. */
export const armUrdf = (mesh = 'package://arm_description/meshes/base.stl') =>
  chainUrdf(['a', 'continuous', '<origin xyz="0 0 0.3"/>'], ['b', 'continuous', '<origin xyz="0 0 0.3"/>']).replace(
    '<link name="l0"/>',
    `<link name="l0"><visual><geometry><mesh filename="${mesh}"/></geometry></visual></link>`,
  );
