// A body's geoms and mass as the children of a URDF link.
import type { Element } from '@xmldom/xmldom';
import { quat, vec3 } from 'gl-matrix';
import { minus, plus, scaled } from '../../math/new-vectors.js';
import { newQuat, rotationBetween } from '../../math/rotations.js';
import { FORWARD, LEFT, newVec3, UP } from '../../math/vectors.js';
import { append, rpyOf, type Attributes } from '../urdf/elements.js';
import { numbersOf } from '../xml.js';
import { GEOM_TYPES, type Model, type Row } from './model.js';
import { LEAST_MASS, type PreparedModel } from './prepare.js';

/** MuJoCo's viewer shows the groups of geoms up to this one. Models keep their collision shapes in a later one. */
const LAST_SHOWN_GROUP = 2;
/** A geom's own colour overrides its material's unless it is this, the default. */
const UNSET_COLOR = [0.5, 0.5, 0.5, 1].join();

interface Solid {
  readonly tag: string;
  readonly attributes: Attributes;
  readonly position: vec3;
  readonly rotation: quat;
}

/** MuJoCo moves a mesh to its centre of mass and principal axes, and the geom the other way. This undoes both. */
function meshSolid(geom: Row, mesh: Row, { meshes }: PreparedModel): Solid {
  const [position, rotation] = [geom.vector('pos'), geom.rotation('quat')];
  // An attached model's names gain a prefix.
  const asset = meshes.get(mesh.name) ?? [...meshes].find(([name]) => mesh.name.endsWith(name))?.[1];
  if (!asset) return { tag: 'box', attributes: { size: scaled(geom.vector('size'), 2) }, position, rotation };
  const scale = mesh.vector('scale');
  const [w, x, y, z] = numbersOf(asset.element, 'refquat', [1, 0, 0, 0]);
  const fromReference = quat.normalize(newQuat(), [-x, -y, -z, w]);
  const reference = vec3.transformQuat(newVec3(), numbersOf(asset.element, 'refpos', [0, 0, 0]), fromReference);
  quat.multiply(rotation, rotation, quat.conjugate(newQuat(), mesh.rotation('quat')));
  const shift = plus(mesh.vector('pos'), vec3.multiply(reference, reference, scale));
  return {
    tag: 'mesh',
    attributes: { filename: asset.file, scale },
    position: minus(position, vec3.transformQuat(shift, shift, rotation)),
    rotation: quat.multiply(rotation, rotation, fromReference),
  };
}

function solidOf(geom: Row, model: Model, prepared: PreparedModel): Solid | undefined {
  const [type, size] = [GEOM_TYPES.at(geom.number('type')), geom.list('size')];
  const place = { position: geom.vector('pos'), rotation: geom.rotation('quat') };
  if (type === 'mesh') return meshSolid(geom, model.mesh[geom.number('dataid')], prepared);
  if (type === 'box') return { tag: type, attributes: { size: scaled(size, 2) }, ...place };
  if (type === 'sphere') return { tag: type, attributes: { radius: size[0] }, ...place };
  if (type === 'capsule' || type === 'cylinder')
    return { tag: type, attributes: { radius: size[0], length: 2 * size[1] }, ...place };
  if (type !== 'ellipsoid') return undefined;
  // URDF has none, so it becomes a capsule as long and about as thick.
  const [least, middle, most] = size.toSorted((a, b) => a - b);
  quat.multiply(
    place.rotation,
    place.rotation,
    rotationBetween(newQuat(), UP, [FORWARD, LEFT, UP][size.indexOf(most)]),
  );
  return { tag: 'capsule', attributes: { radius: (least + middle) / 2, length: 2 * most - least - middle }, ...place };
}

export function addGeom(link: Element, geom: Row, model: Model, prepared: PreparedModel): void {
  const solid = solidOf(geom, model, prepared);
  if (!solid) return;
  const [own, material] = [geom.list('rgba'), geom.number('matid')];
  const rgba = own.join() === UNSET_COLOR && material >= 0 ? model.mat[material].list('rgba') : own;
  const add = (tag: string): Element => {
    const shape = append(link, tag);
    append(shape, 'origin', { xyz: solid.position, rpy: rpyOf(solid.rotation) });
    append(append(shape, 'geometry'), solid.tag, solid.attributes);
    return shape;
  };
  if (geom.number('group') <= LAST_SHOWN_GROUP && rgba[3] > 0)
    append(append(add('visual'), 'material', { name: `geom_${geom.id}` }), 'color', { rgba });
  if (geom.number('contype') || geom.number('conaffinity') || prepared.paired.has(geom.name)) add('collision');
}

export function addMass(link: Element, body: Row): void {
  if (body.number('mass') <= LEAST_MASS) return;
  const [inertial, [ixx, iyy, izz]] = [append(link, 'inertial'), body.list('inertia')];
  append(inertial, 'origin', { xyz: body.vector('ipos'), rpy: rpyOf(body.rotation('iquat')) });
  append(inertial, 'mass', { value: body.number('mass') });
  append(inertial, 'inertia', { ixx, iyy, izz, ixy: 0, ixz: 0, iyz: 0 });
}
