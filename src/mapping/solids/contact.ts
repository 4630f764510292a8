import { vec3 } from 'gl-matrix';
import { DOWN, newVec3, UP } from '../../math/vectors.js';
import type { Probe } from '../../ik/barriers.js';
import type { PlacedSolid } from './placed.js';
import type { Hull } from './solid.js';

/** Two Solids, by index, that must stay apart. For each of the mover's pieces, how deep it may go; ∞ to ignore it. */
export interface Pair {
  readonly mover: number;
  readonly obstacle: number;
  readonly allowances: readonly number[];
}

const centre = newVec3();
const offset = newVec3();

/** One piece of a limb against one Solid. The way out is that of the obstacle's faces nearest the piece's middle. */
export class Contact implements Probe {
  /** In the world, after a `measure` that found it near: the way out, and the piece's side that is nearest. */
  readonly normal = newVec3();
  readonly point = newVec3();
  /** Below zero when they overlap by more than is allowed. */
  gap = Infinity;
  /** The plane that last parted them, in the obstacle's frame. While it still does, no face needs looking at. */
  private readonly parting = newVec3();
  private partingAt = Infinity;
  /** How far the piece reached when that was last measured, and along which of its own directions. */
  private reach = Infinity;
  private readonly facing = newVec3();

  constructor(
    readonly mover: PlacedSolid,
    private readonly piece: Hull,
    readonly obstacle: PlacedSolid,
    private readonly allowance = 0,
  ) {}

  /** Returns whether the gap is below `margin`. */
  measure(margin: number): boolean {
    const { mover, piece, obstacle, normal, point } = this;
    vec3.add(centre, mover.toWorld(centre, piece.centre), mover.centre);
    obstacle.toLocal(offset, vec3.subtract(offset, centre, obstacle.centre));
    const room = vec3.dot(offset, this.parting) - this.partingAt + this.allowance;
    if ((this.gap = room - piece.radius) > margin) return false;
    // A reach changes by no more than the radius times the change of its direction.
    mover.toLocal(point, obstacle.toWorld(point, this.parting));
    if ((this.gap = room - this.reach - piece.radius * Math.sqrt(vec3.sqrDist(point, this.facing))) > margin)
      return false;
    const distance = obstacle.distance(this.parting, centre);
    this.partingAt = vec3.dot(offset, this.parting) - distance;
    this.gap = distance - piece.radius + this.allowance;
    if (this.gap > margin) return false;
    obstacle.toWorld(normal, this.parting);
    mover.toLocal(this.facing, normal);
    this.reach = mover.reach(point, vec3.negate(offset, normal), piece);
    this.gap = distance - this.reach + this.allowance;
    vec3.add(point, point, centre);
    return this.gap < margin;
  }
}

/** One Solid against the floor, or a height near it. */
export class FloorContact implements Probe {
  readonly normal = UP;
  readonly point = newVec3();
  gap = Infinity;

  constructor(
    readonly mover: PlacedSolid,
    private readonly height = 0,
  ) {}

  measure(margin: number): boolean {
    const { mover, point } = this;
    const room = mover.centre[2] - this.height;
    if (room - mover.solid.radius > margin) return false;
    this.gap = room - mover.reach(point, DOWN);
    vec3.add(point, point, mover.centre);
    return this.gap < margin;
  }
}

/** The Contacts of one Pair, behind one test of the balls that hold its two Solids. */
export class ContactGroup {
  readonly mover: PlacedSolid;
  readonly obstacle: PlacedSolid;
  readonly contacts: readonly Contact[];
  private readonly radii: number;

  constructor({ mover, obstacle, allowances }: Pair, placed: readonly PlacedSolid[]) {
    [this.mover, this.obstacle] = [placed[mover], placed[obstacle]];
    this.radii = this.mover.solid.radius + this.obstacle.solid.radius;
    this.contacts = this.mover.solid.pieces.flatMap((piece, index) =>
      allowances[index] < Infinity ? new Contact(this.mover, piece, this.obstacle, allowances[index]) : [],
    );
  }

  isWithin(margin: number): boolean {
    return vec3.sqrDist(this.mover.centre, this.obstacle.centre) < (this.radii + margin) ** 2;
  }
}
