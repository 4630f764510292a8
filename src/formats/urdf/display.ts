import { vec3, type ReadonlyQuat, type ReadonlyVec3 } from 'gl-matrix';
import { readVec3 } from '../../math/flat.js';
import { newVec3 } from '../../math/vectors.js';
import type { Geometry, RobotLooks, Shape } from '../../rig/character.js';
import { NodeKind, restTransform, type Rig } from '../../rig/rig.js';
import { rpyOf } from './elements.js';

const PLAIN_COLOR = [0.8, 0.82, 0.86, 1];

const spaced = (numbers: Iterable<number>): string => [...numbers].join(' ');

function origin(position: ReadonlyVec3, rotation: ReadonlyQuat): string {
  return `<origin xyz="${spaced(position)}" rpy="${spaced(rpyOf(rotation))}"/>`;
}

function geometryTag(geometry: Geometry, prefix: string): string {
  switch (geometry.kind) {
    case 'box':
      return `<box size="${spaced(geometry.size)}"/>`;
    case 'sphere':
      return `<sphere radius="${geometry.radius}"/>`;
    case 'mesh':
      return `<mesh filename="${prefix}${geometry.file.split('/').map(encodeURIComponent).join('/')}" scale="${spaced(geometry.scale)}"/>`;
    default:
      return `<cylinder radius="${geometry.radius}" length="${geometry.length}"/>`;
  }
}

function visuals({ position, rotation, geometry, color }: Shape, prefix: string): string {
  const material = `<material name="${color ? 'given' : ''}"><color rgba="${spaced(color ?? PLAIN_COLOR)}"/></material>`;
  const visual = (at: ReadonlyVec3, shape: Geometry): string =>
    `<visual>${origin(at, rotation)}<geometry>${geometryTag(shape, prefix)}</geometry>${material}</visual>`;
  if (geometry.kind !== 'capsule') return visual(position, geometry);
  // URDF has no capsule.
  const half = vec3.transformQuat(newVec3(), [0, 0, geometry.length / 2], rotation);
  const cap = (end: number): string =>
    visual(vec3.scaleAndAdd(newVec3(), position, half, end), { kind: 'sphere', radius: geometry.radius });
  return visual(position, geometry) + cap(1) + cap(-1);
}

/**
 * A plain URDF for a viewer: the meshes that were found, under `prefix`, and stand-ins for the rest. Link `n3` and
 * joint `j3` are node 3 of the Rig, so no name from the user's file reaches the viewer's selectors.
 */
export function displayUrdf(rig: Rig, looks: RobotLooks, prefix: string): string {
  const links = rig.names.map(() => '');
  for (const shape of looks.visuals) links[shape.node] += visuals(shape, prefix);
  const types = {
    [NodeKind.fixed]: 'fixed',
    [NodeKind.hinge]: 'continuous',
    [NodeKind.slider]: 'prismatic',
    [NodeKind.free]: 'fixed',
  };
  const parts = links.map((content, node) => {
    const link = `<link name="n${node}">${content}</link>`;
    if (rig.parents[node] < 0) return link;
    const { translation, rotation } = restTransform(rig, node);
    return (
      `${link}<joint name="j${node}" type="${types[rig.kinds[node] as NodeKind]}">` +
      `<parent link="n${rig.parents[node]}"/><child link="n${node}"/><axis xyz="${spaced(readVec3(newVec3(), rig.axes, node))}"/>` +
      `${origin(translation, rotation)}</joint>`
    );
  });
  return `<robot name="character">\n${parts.join('\n')}\n</robot>\n`;
}
