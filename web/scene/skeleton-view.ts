import * as THREE from 'three';
import { JOINT, JOINT_NAMES, JOINT_PARENTS, MAIN_JOINT_COUNT } from '../../src/body/joints.js';
import { Sticks } from './sticks.js';

const COLORS = {
  left: new THREE.Color('#5cc8ff'),
  right: new THREE.Color('#ff8f6b'),
  trunk: new THREE.Color('#c9d1e0'),
};
const UNSEEN = new THREE.Color('#4a5265');
const HIGHLIGHT = new THREE.Color('#ffd23f');

const NAMES = JOINT_NAMES.slice(0, MAIN_JOINT_COUNT);
/** Trackers that lack these are not missing anything, so they are left out instead of greyed. */
const OPTIONAL = NAMES.map((name) => /hand|toe/.test(name));

/** The tracked performer: left side blue, right side orange, and grey where a joint was not seen. */
export class SkeletonView extends Sticks {
  private readonly points = NAMES.map(() => new THREE.Vector3());

  constructor() {
    super(JOINT_PARENTS.slice(0, MAIN_JOINT_COUNT));
  }

  /** `joints` holds x, y, z and confidence for each. */
  show(joints: readonly number[], highlighted: readonly string[]): void {
    NAMES.forEach((name, index) => {
      this.points[index].fromArray(joints, index * 4);
      const seen = joints[(name.endsWith('collar') ? index + 1 : index) * 4 + 3] > 0;
      const lit = highlighted.includes(name);
      const side = name.startsWith('left') ? 'left' : name.startsWith('right') ? 'right' : 'trunk';
      const size = !seen && OPTIONAL[index] ? 0 : 1;
      const ball = index === JOINT.head ? 0.085 : lit ? 0.05 : 0.028;
      this.place(index, this.points, ball * size, 0.014 * size, lit ? HIGHLIGHT : seen ? COLORS[side] : UNSEEN);
    });
  }
}
