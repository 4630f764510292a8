import * as THREE from 'three';
import { messageOf } from '../../src/errors.js';
import { isSoftware } from '../graphics.js';
import { background, cast, reportTrouble, showSkeleton, stageView, type ShownCharacter } from '../state.js';
import { videoJob } from '../webcam/video.js';
import { cameraState } from '../webcam/webcam.js';
import { CharacterCopy } from './character-copy.js';
import { FollowCamera, type Subject } from './follow-camera.js';
import { FloorAndLights } from './floor-and-lights.js';

/** From the character to its skeleton, in multiples of its size. */
const GAP = 0.85;
/** Without a GPU, drawing leaves this many milliseconds between frames to everything else; more to a tracker. */
const SOFTWARE_PAUSE = 80;
const SOFTWARE_PAUSE_WITH_CAMERA = 600;

/** The 3D view. */
export class SceneRenderer {
  readonly scene = new THREE.Scene();
  readonly follower: FollowCamera;
  private readonly renderer: THREE.WebGLRenderer;
  private readonly surroundings = new FloorAndLights(this.scene);
  /** By slot. A copy is loaded when its performer first appears. */
  private copies = new Map<number, CharacterCopy | undefined>();
  private cast: ShownCharacter | undefined;
  private leaving: CharacterCopy[] = [];
  private subject: Subject = { centre: new THREE.Vector3(), radius: 0, size: 1.5 };
  private drawnAt = 0;

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.shadowMap.enabled = true;
    this.renderer.toneMapping = THREE.NeutralToneMapping;
    const software = isSoftware(this.renderer.getContext());
    this.renderer.setPixelRatio(software ? 1 : Math.min(2, devicePixelRatio));
    this.follower = new FollowCamera(canvas, !software);
    const frame = (): void => {
      this.draw(performance.now());
      const pause = cameraState.peek() === 'off' && !videoJob.peek() ? SOFTWARE_PAUSE : SOFTWARE_PAUSE_WITH_CAMERA;
      if (software) setTimeout(() => requestAnimationFrame(frame), pause);
      else requestAnimationFrame(frame);
    };
    frame();
  }

  /** The node of the bone that is nearest to a pixel of the canvas. */
  boneAt(x: number, y: number): number | undefined {
    const { clientWidth, clientHeight } = this.canvas;
    const caster = new THREE.Raycaster();
    caster.setFromCamera(
      new THREE.Vector2((2 * x) / clientWidth - 1, 1 - (2 * y) / clientHeight),
      this.follower.camera,
    );
    return this.copies.get(0)?.markers.nearestTo(caster.ray);
  }

  private get gap(): number | undefined {
    // Several skeletons beside several characters would be a crowd.
    return showSkeleton.peek() && !stageView.peek() && this.copies.size <= 1 ? GAP * this.subject.size : undefined;
  }

  /** While a new character loads, the subject stays as it was. */
  private findSubject(): void {
    const copies = [...this.copies.values()].flatMap((copy) => copy ?? []);
    if (copies.length === 0) return;
    const spots = copies.map(({ spot }) => spot);
    const { gap } = this;
    if (gap !== undefined && copies[0].hasPerformer) spots.push(spots[0].clone().setY(spots[0].y - gap));
    const centre = new THREE.Box3().setFromPoints(spots).getCenter(new THREE.Vector3());
    this.subject = { centre, radius: Math.max(...spots.map((spot) => spot.distanceTo(centre))), size: copies[0].size };
  }

  /** The old character stays until the new one is ready. */
  private async loadCopy(current: ShownCharacter, slot: number): Promise<void> {
    const { copies } = this;
    copies.set(slot, undefined);
    const copy = await CharacterCopy.load(current, current.streams[slot]);
    if (copies !== this.copies) return copy.release();
    for (const old of this.leaving.splice(0)) old.release();
    copies.set(slot, copy);
    this.scene.add(copy);
    this.subject = { ...this.subject, size: copy.size };
    this.canvas.dataset.character = current.about.name;
  }

  private updateCopies(now: number, seconds: number): void {
    const current = cast.peek();
    const isLoaded = [...this.copies.values()].every(Boolean);
    if (current && current !== this.cast && current.about.model === this.cast?.about.model && isLoaded) {
      this.cast = current;
      for (const [slot, copy] of this.copies) copy?.remap(current, current.streams[slot]);
    } else if (current !== this.cast) {
      this.leaving.push(...[...this.copies.values()].flatMap((copy) => copy ?? []));
      [this.cast, this.copies] = [current, new Map<number, CharacterCopy | undefined>()];
      reportTrouble('character', undefined);
    }
    current?.streams.forEach((stream, slot) => {
      stream.advance(now);
      const wanted = slot === 0 || stream.tracking === 'tracked' || stream.tracking === 'lost';
      if (!wanted && this.copies.get(slot)) {
        this.copies.get(slot)?.release();
        this.copies.delete(slot);
      } else if (wanted && !this.copies.has(slot)) {
        this.loadCopy(current, slot).catch((error: unknown) =>
          reportTrouble('character', `The character cannot be drawn: ${messageOf(error)}`),
        );
      }
      this.copies.get(slot)?.update(seconds, this.gap);
    });
  }

  private draw(now: number): void {
    const { canvas, follower, renderer } = this;
    const seconds = (now - this.drawnAt) / 1000;
    this.drawnAt = now;
    const drawn = renderer.getSize(new THREE.Vector2());
    const { clientWidth: width, clientHeight: height } = canvas;
    if (width === 0 || height === 0) return;
    if (drawn.x !== width || drawn.y !== height) renderer.setSize(width, height, false);
    this.updateCopies(now, seconds);
    this.findSubject();
    const { size, radius } = this.subject;
    follower.update(seconds, width / height, this.subject);
    // A shadow on a chroma-key colour would spoil the key.
    const floor = !stageView.peek() ? 'tiles' : background.peek() === undefined ? 'shadow' : 'none';
    this.surroundings.update(follower.orbit.target, size, radius, follower.orbit.getDistance(), floor);
    renderer.render(this.scene, follower.camera);
  }
}
