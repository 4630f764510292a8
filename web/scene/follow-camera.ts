import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { approachShare, clamp, DEGREE, lerp } from '../../src/math/scalars.js';
import { formatFraming, TILTS, ZOOMS, type Framing } from '../address.js';
import { framing } from '../state.js';

/** Seconds over which the camera catches up with the character. */
const LAG = 0.5;
const FIELD_OF_VIEW = 32;
/** In multiples of a character's size: the distance at which its raised arms fit, and the room on each side of it. */
const NEAREST = 2.9;
const ELBOW_ROOM = 0.65;

/** What there is to see, in metres. */
export interface Subject {
  /** The middle of the characters on the floor, and how far from it the furthest stands. */
  readonly centre: THREE.Vector3;
  readonly radius: number;
  readonly size: number;
}

/** Keeps the camera where `framing` says, and `framing` where a person drags the camera. */
export class FollowCamera {
  readonly camera = new THREE.PerspectiveCamera(FIELD_OF_VIEW);
  readonly orbit: OrbitControls;
  /** The framing that the camera was last placed by. Another in the signal is a request. */
  private known: Framing | undefined;
  private size = 0;
  private aspect = 0;
  /** The camera's distance at a zoom of 1, in metres. */
  private reach = 0;

  constructor(canvas: HTMLCanvasElement, damped: boolean) {
    this.camera.up.set(0, 0, 1);
    this.orbit = new OrbitControls(this.camera, canvas);
    this.orbit.enableDamping = damped;
    this.orbit.minPolarAngle = (90 - TILTS[1]) * DEGREE;
    this.orbit.maxPolarAngle = (90 - TILTS[0]) * DEGREE;
  }

  setFollowing(following: boolean): void {
    const { x, y } = this.orbit.target;
    framing.value = { ...framing.peek(), spot: following ? undefined : [x, y] };
  }

  /** To the right of the picture, by a share of the character's size. */
  slide(share: number): void {
    const { spot: [x, y] = [this.orbit.target.x, this.orbit.target.y], turn } = framing.peek();
    const step = share * this.size;
    framing.value = {
      ...framing.peek(),
      spot: [x - step * Math.sin(turn * DEGREE), y + step * Math.cos(turn * DEGREE)],
    };
  }

  update(seconds: number, aspect: number, { centre, radius, size }: Subject): void {
    const { camera, orbit } = this;
    orbit.update();
    const wanted = framing.peek() === this.known ? this.measure() : framing.peek();
    if (formatFraming(wanted) !== formatFraming(framing.peek())) framing.value = wanted;
    this.known = framing.peek();

    const share = size === this.size && aspect === this.aspect ? approachShare(seconds, LAG) : 1;
    // A view that stays put does not draw back for those who wander.
    const spread = wanted.spot ? 0 : radius;
    const across = (spread + ELBOW_ROOM * size) / (Math.tan((FIELD_OF_VIEW / 2) * DEGREE) * aspect);
    this.reach = lerp(this.reach, Math.max(NEAREST * size, across) + 0.25 * spread, share);
    [this.size, this.aspect] = [size, aspect];

    const aim = new THREE.Vector3(...(wanted.spot ?? [centre.x, centre.y]), orbit.target.z);
    orbit.target.lerp(aim, wanted.spot || aim.distanceTo(orbit.target) > 2 * size ? 1 : share);
    orbit.target.setZ(wanted.height * size);
    const [turn, tilt] = [wanted.turn * DEGREE, wanted.tilt * DEGREE];
    camera.position
      .set(Math.cos(tilt) * Math.cos(turn), Math.cos(tilt) * Math.sin(turn), Math.sin(tilt))
      .multiplyScalar(this.reach / wanted.zoom)
      .add(orbit.target);
    camera.lookAt(orbit.target);
    Object.assign(camera, { aspect, near: 0.02 * this.reach, far: 40 * this.reach });
    camera.updateProjectionMatrix();
  }

  private measure(): Framing {
    const { target } = this.orbit;
    const offset = this.camera.position.clone().sub(target);
    return {
      turn: Math.atan2(offset.y, offset.x) / DEGREE,
      tilt: Math.asin(offset.z / offset.length()) / DEGREE,
      zoom: clamp(this.reach / offset.length(), ...ZOOMS),
      height: target.z / this.size,
      spot: this.known?.spot && [target.x, target.y],
    };
  }
}
