// A compiled model's robot as a URDF, with its bodies and joints in the model's order.
import type { Element } from '@xmldom/xmldom';
import { quat, vec3, type ReadonlyVec3 } from 'gl-matrix';
import { LIMITS } from '../../limits.js';
import { best } from '../../math/lists.js';
import { minus, plus, scaled } from '../../math/new-vectors.js';
import { newQuat } from '../../math/rotations.js';
import { newVec3 } from '../../math/vectors.js';
import { append, appendJoint, rpyOf } from '../urdf/elements.js';
import { JOINT_TYPES, type Model, type Row } from './model.js';
import type { PreparedModel } from './prepare.js';
import { addGeom, addMass } from './shapes.js';

/** mjEQ_JOINT. */
const JOINT_EQUALITY = 2;

const typeOf = (joint: Row): (typeof JOINT_TYPES)[number] => JOINT_TYPES[joint.number('type')];

/**
 * The bodies on the world that are the robot: the one that carries the most joints and, if that is fixed, any fixed
 * one with over half as many, such as a second arm. The rest is the scene.
 */
export function chooseRoots({ body: bodies, jnt: joints }: Model): Row[] {
  const tops = bodies.filter((body) => body.id > 0 && body.number('parentid') === 0);
  const [counts, floating] = [bodies.map(() => 0), new Set<number>()];
  for (const joint of joints) {
    const root = bodies[joint.number('bodyid')].number('rootid');
    if (typeOf(joint) === 'free') floating.add(root);
    else counts[root]++;
  }
  const main = best(tops, ({ id }) => counts[id]);
  if (!main || floating.has(main.id)) return main ? [main] : [];
  return tops.filter(({ id }) => id === main.id || (!floating.has(id) && counts[id] > counts[main.id] / 2));
}

export class UrdfWriter {
  /** The links that are no body of the model. */
  readonly addedLinks: string[] = [];
  private readonly taken: Record<'link' | 'joint', Set<string>>;
  private readonly links = new Map<number, Element>();
  private readonly joints = new Map<number, Element>();

  constructor(
    private readonly robot: Element,
    private readonly model: Model,
  ) {
    const namesOf = (rows: readonly Row[]): Set<string> => new Set(rows.map(({ name }) => name));
    this.taken = { link: namesOf(model.body), joint: namesOf(model.jnt) };
  }

  /** Returns the body that became the root link, if the robot needs no link for the world. */
  write(roots: readonly Row[], prepared: PreparedModel): Row | undefined {
    const { body: bodies, geom: geoms, eq: equalities } = this.model;
    const isLoose = roots.length === 1 && this.jointsOf(roots[0]).every((joint) => typeOf(joint) === 'free');
    if (!isLoose) this.links.set(0, append(this.robot, 'link', { name: bodies[0].name }));
    for (const body of bodies.filter((other) => roots.includes(bodies[other.number('rootid')]))) {
      const name = body.name || this.newName('link', `body_${body.id}`);
      const parent = this.links.get(body.number('parentid'))?.getAttribute('name');
      if (parent) this.addJoints(body, parent, name);
      const link = append(this.robot, 'link', { name });
      this.links.set(body.id, link);
      addMass(link, body);
    }
    for (const geom of geoms.filter((other) => other.number('bodyid') > 0)) {
      const link = this.links.get(geom.number('bodyid'));
      if (link) addGeom(link, geom, this.model, prepared);
    }
    for (const equality of equalities) this.addMimic(equality);
    return isLoose ? roots[0] : undefined;
  }

  /** The name in the URDF of each joint that it has, and where the joint's value is in `qpos`. */
  addresses(): Map<string | null, number> {
    return new Map(
      [...this.joints].map(([id, joint]) => [joint.getAttribute('name'), this.model.jnt[id].number('qposadr')]),
    );
  }

  private jointsOf(body: Row): Row[] {
    return this.model.jnt.slice(body.number('jntadr'), body.number('jntadr') + body.number('jntnum'));
  }

  private zeroOf(joint: Row): number {
    return typeOf(joint) === 'ball' ? 0 : this.model.qpos0[joint.number('qposadr')];
  }

  private newName(kind: 'link' | 'joint', wanted: string): string {
    if (this.taken[kind].has(wanted)) return this.newName(kind, `${wanted}_`);
    this.taken[kind].add(wanted);
    return wanted;
  }

  /** A URDF joint lies at its child's origin, and a link has one. So further joints and offsets need links between. */
  private addJoints(body: Row, parent: string, child: string): void {
    const joints = this.jointsOf(body);
    const pivots: ReadonlyVec3[] = joints.map((joint) => (typeOf(joint) === 'slide' ? newVec3() : joint.vector('pos')));
    if (joints.length === 0 || vec3.length(pivots[joints.length - 1]) > 0) pivots.push(newVec3());
    let above = parent;
    pivots.forEach((pivot, step) => {
      const joint = joints.at(step);
      const name = joint?.name || this.newName('joint', joint ? `joint_${joint.id}` : `${child}_fixed`);
      const link = step === pivots.length - 1 ? child : this.newName('link', `${name}_frame`);
      if (link !== child) this.addedLinks.push(append(this.robot, 'link', { name: link }).getAttribute('name') ?? '');
      const element = appendJoint(this.robot, name, 'fixed', [above, link]);
      above = link;

      const rotation = step === 0 ? body.rotation('quat') : newQuat();
      let offset = minus(pivot, pivots[step - 1] ?? newVec3());
      // The file draws a body with its joint at `ref`, and a URDF at zero.
      const [axis, zero] = [joint?.vector('axis') ?? newVec3(), joint ? this.zeroOf(joint) : 0];
      if (joint && typeOf(joint) === 'slide') offset = minus(offset, scaled(axis, zero));
      const xyz = plus(step === 0 ? body.vector('pos') : newVec3(), vec3.transformQuat(offset, offset, rotation));
      if (joint && typeOf(joint) === 'hinge')
        quat.multiply(rotation, rotation, quat.setAxisAngle(newQuat(), axis, -zero));
      append(element, 'origin', { xyz, rpy: rpyOf(rotation) });
      if (joint) this.describe(element, joint);
    });
  }

  private describe(element: Element, joint: Row): void {
    const [type, isLimited] = [typeOf(joint), joint.number('limited') !== 0];
    const [lower, upper] = isLimited ? joint.list('range') : [-LIMITS.coordinate, LIMITS.coordinate];
    const types = {
      free: 'floating',
      ball: 'spherical',
      slide: 'prismatic',
      hinge: isLimited ? 'revolute' : 'continuous',
    };
    element.setAttribute('type', types[type]);
    append(element, 'axis', { xyz: joint.vector('axis') });
    // MJCF has no limit on speed, and URDF requires the attribute.
    if (isLimited || type === 'slide')
      append(element, 'limit', { lower: type === 'ball' ? -upper : lower, upper, effort: 0, velocity: 0 });
    this.joints.set(joint.id, element);
  }

  /** A joint that an equality ties to another by a straight line mimics it. */
  private addMimic(equality: Row): void {
    const [follower, leader] = [equality.number('obj1id'), equality.number('obj2id')];
    const [constant, multiplier, ...curve] = equality.list('data').slice(0, 5);
    const [element, joint] = [this.joints.get(follower), this.joints.get(leader)?.getAttribute('name')];
    if (equality.number('type') !== JOINT_EQUALITY || !equality.number('active0') || curve.some(Boolean)) return;
    if (!element || !joint) return;
    const offset = this.zeroOf(this.model.jnt[follower]) + constant - multiplier * this.zeroOf(this.model.jnt[leader]);
    append(element, 'mimic', { joint, multiplier, offset });
  }
}
