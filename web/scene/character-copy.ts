import * as THREE from 'three';
import { approachShare } from '../../src/math/scalars.js';
import { createWorldPose, forwardKinematics, type WorldPose } from '../../src/rig/kinematics.js';
import { createPose, type Pose } from '../../src/rig/pose.js';
import {
  correctNormals,
  highlighted,
  markedNode,
  picking,
  reportTrouble,
  showSolids,
  stageView,
  type ShownCharacter,
} from '../state.js';
import type { PoseStream } from '../pose-stream.js';
import { BoneMarkers } from './bone-markers.js';
import { createBonesView } from './bones-view.js';
import { SkeletonView } from './skeleton-view.js';
import { SolidsView } from './solids-view.js';
import { discard, type CharacterView } from './view.js';

const PERSON_HEIGHT = 1.72;
/** Seconds over which the skeleton closes up on a character that travels differently. */
const KEEP_UP = 1.5;

async function loadView({ about: { looks, channels }, rig }: ShownCharacter): Promise<CharacterView> {
  if (looks.kind === 'skeleton') return createBonesView(rig, channels.translations);
  if (looks.kind === 'urdf') {
    const { loadRobotView } = await import('./robot-view.js');
    const view = await loadRobotView(looks.url, rig, (message) => reportTrouble('character', message));
    const meshesOf = (node: number): THREE.Object3D[] =>
      (view.object.getObjectByName(`n${node}`)?.children ?? [])
        .filter((child) => 'isURDFVisual' in child)
        .flatMap((visual) => visual.getObjectsByProperty('isMesh', true));
    return { ...view, meshesOf };
  }
  const [{ loadAvatarView }, response] = await Promise.all([import('../avatar/view.js'), fetch(looks.url)]);
  return loadAvatarView(await response.arrayBuffer(), rig, looks.gltfNodes);
}

/** One copy of the character, with its performer's skeleton beside it. */
export class CharacterCopy extends THREE.Group {
  /** The spot on the floor under the character. */
  readonly spot = new THREE.Vector3();
  /** The character's height, or its length if that is more, in metres. */
  readonly size: number;
  private readonly skeleton = new SkeletonView();
  readonly markers: BoneMarkers;
  private readonly world: WorldPose;
  private readonly drift = new THREE.Vector3();
  private solids: SolidsView | undefined;
  private started = false;

  private constructor(
    private cast: ShownCharacter,
    private stream: PoseStream,
    private readonly view: CharacterView,
  ) {
    super();
    this.world = createWorldPose(cast.rig);
    const extent = this.boxAround(createPose(cast.rig)).getSize(new THREE.Vector3());
    this.size = Math.max(extent.z, 0.8 * extent.x, 0.8 * extent.y, 0.05);
    // A character that the mapping does not carry would otherwise be sunk in the floor.
    const { root, translations } = cast.about.channels;
    if (!root && translations.length === 0) view.object.position.z = Math.max(0, -this.boxAround(stream.pose).min.z);
    this.skeleton.scale.setScalar(this.size / PERSON_HEIGHT);
    this.markers = new BoneMarkers(cast.rig, cast.about.bones, this.size);
    this.markers.position.copy(view.object.position);
    this.add(view.object, this.skeleton, this.markers);
    this.setHidden(true);
  }

  static async load(cast: ShownCharacter, stream: PoseStream): Promise<CharacterCopy> {
    return new CharacterCopy(cast, stream, await loadView(cast));
  }

  /** For the same model under another mapping. */
  remap(cast: ShownCharacter, stream: PoseStream): void {
    this.setHidden(false);
    [this.cast, this.stream] = [cast, stream];
    this.setHidden(true);
    if (this.solids) discard(this.solids);
    this.solids = undefined;
  }

  /** Whether there is a skeleton to show. */
  get hasPerformer(): boolean {
    return this.stream.joints.length > 0 && this.stream.tracking !== 'waiting';
  }

  /** `gap` is how far to the character's right its skeleton stands, in metres; none hides it. */
  update(seconds: number, gap: number | undefined): void {
    const { stream, view, skeleton } = this;
    view.setPose(stream.pose);
    view.setCorrectNormals?.(correctNormals.peek());
    view.update?.(seconds);
    const travelling = this.cast.about.channels.translations.at(0);
    this.spot
      .fromArray(travelling === undefined ? stream.pose.rootPosition : this.placeNodes(stream.pose)[travelling])
      .setZ(0);

    this.drawAids();

    skeleton.visible = gap !== undefined && this.hasPerformer;
    if (!skeleton.visible) return;
    skeleton.show(stream.joints, highlighted.peek());
    const apart = new THREE.Vector3(stream.joints[0], stream.joints[1], 0)
      .multiplyScalar(-skeleton.scale.x)
      .add(this.spot);
    const leapt = apart.distanceTo(this.drift) > this.size;
    this.drift.lerp(apart, this.started && !leapt ? approachShare(seconds, KEEP_UP) : 1);
    this.started = true;
    skeleton.position.set(0, -(gap ?? 0), 0).add(this.drift);
  }

  release(): void {
    this.view.dispose();
    discard(this);
  }

  /** By layers, since an object that is not `visible` takes its children with it. */
  private setHidden(hidden: boolean): void {
    for (const node of this.cast.about.hidden)
      for (const mesh of this.view.meshesOf?.(node) ?? []) mesh.layers.set(Number(hidden));
  }

  /** The bones and the solid shapes, while they are asked for. */
  private drawAids(): void {
    const { markers, world } = this;
    const wantsSolids = showSolids.peek() && !stageView.peek();
    markers.visible = (picking.peek() !== undefined || markedNode.peek() !== undefined) && !stageView.peek();
    if (wantsSolids && !this.solids) this.add((this.solids = new SolidsView(this.cast.about.solids)));
    if (this.solids) [this.solids.visible, this.solids.position.z] = [wantsSolids, markers.position.z];
    if (markers.visible || wantsSolids) this.placeNodes(this.stream.pose);
    if (markers.visible) markers.show(world, markedNode.peek());
    if (wantsSolids) this.solids?.show(world);
  }

  private placeNodes(pose: Pose): WorldPose['positions'] {
    return forwardKinematics(this.world, this.cast.rig, pose).positions;
  }

  private boxAround(pose: Pose): THREE.Box3 {
    const box = new THREE.Box3();
    this.view.setPose(pose);
    this.view.object.updateMatrixWorld(true);
    if (this.cast.about.looks.kind !== 'skeleton') box.setFromObject(this.view.object, true);
    return box.isEmpty()
      ? box.setFromPoints(this.placeNodes(pose).map((position) => new THREE.Vector3().fromArray(position)))
      : box;
  }
}
