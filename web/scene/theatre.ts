import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { messageOf } from '../../src/errors.js';
import { approachShare } from '../../src/math/scalars.js';
import { isSoftware } from '../graphics.js';
import { cast, followCharacter, reportTrouble, showSkeleton, stageView, type Cast } from '../state.js';
import { cameraState } from '../webcam/webcam.js';
import { Actor } from './actor.js';
import { StageSet } from './set.js';

/** Seconds over which the camera catches up with the character. */
const CAMERA_LAG = 0.5;
/** From the character to its skeleton, in multiples of its size. */
const GAP = 0.85;
/** Without a GPU, drawing leaves this many milliseconds between frames to everything else; more to a camera. */
const SOFTWARE_PAUSE = 80;
const SOFTWARE_PAUSE_WITH_CAMERA = 600;

/** The 3D view. */
export class Theatre {
  readonly scene = new THREE.Scene();
  private readonly renderer: THREE.WebGLRenderer;
  private readonly camera = new THREE.PerspectiveCamera(32);
  private readonly orbit: OrbitControls;
  private readonly set = new StageSet(this.scene);
  /** By slot. A copy is loaded when its performer first appears. */
  private actors = new Map<number, Actor | undefined>();
  private cast: Cast | undefined;
  private leaving: Actor[] = [];
  private size = 1.5;
  private drawnAt = 0;

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.shadowMap.enabled = true;
    this.renderer.toneMapping = THREE.NeutralToneMapping;
    const software = isSoftware(this.renderer.getContext());
    this.renderer.setPixelRatio(software ? 1 : Math.min(2, devicePixelRatio));
    this.camera.up.set(0, 0, 1);
    this.orbit = new OrbitControls(this.camera, canvas);
    this.orbit.enableDamping = !software;
    this.orbit.maxPolarAngle = 0.52 * Math.PI;
    this.orbit.listenToKeyEvents(canvas);
    this.resetCamera();
    const frame = (): void => {
      this.draw(performance.now());
      const pause = cameraState.peek() === 'off' ? SOFTWARE_PAUSE : SOFTWARE_PAUSE_WITH_CAMERA;
      if (software) setTimeout(() => requestAnimationFrame(frame), pause);
      else requestAnimationFrame(frame);
    };
    frame();
  }

  resetCamera(): void {
    const { camera, orbit, size } = this;
    orbit.target.copy(this.centre()).setZ(0.48 * size);
    const narrowness = Math.max(1, 1.15 / camera.aspect) * (1 + 0.15 * Math.max(0, this.actors.size - 1));
    camera.position
      .set(2.9, 0.75, 0.55)
      .multiplyScalar(size * narrowness)
      .add(orbit.target);
    Object.assign(orbit, { minDistance: 0.2 * size, maxDistance: 20 * size });
    Object.assign(camera, { near: 0.05 * size, far: 100 * size });
    camera.updateProjectionMatrix();
  }

  private get gap(): number | undefined {
    // Several skeletons beside several characters would be a crowd.
    return showSkeleton.peek() && !stageView.peek() && this.actors.size <= 1 ? GAP * this.size : undefined;
  }

  private centre(): THREE.Vector3 {
    const spots = [...this.actors.values()].flatMap((actor) => actor?.spot ?? []);
    const mean = spots.reduce((sum, spot) => sum.addScaledVector(spot, 1 / spots.length), new THREE.Vector3());
    return mean.setY(mean.y - (this.gap ?? 0) / 2);
  }

  /** The old character stays until the new one is ready. */
  private async bringOn(current: Cast, slot: number): Promise<void> {
    const { actors } = this;
    actors.set(slot, undefined);
    const actor = await Actor.load(current, current.tracks[slot]);
    if (actors !== this.actors) return actor.release();
    for (const old of this.leaving.splice(0)) old.release();
    actors.set(slot, actor);
    this.scene.add(actor);
    const resized = slot === 0 && Math.abs(Math.log(actor.size / this.size)) > 0.1;
    if (resized) this.size = actor.size;
    actor.update(0, this.gap);
    if (resized || slot > 0 || !this.canvas.dataset.character) this.resetCamera();
    this.canvas.dataset.character = current.about.name;
  }

  private updateActors(now: number, seconds: number): void {
    const current = cast.peek();
    if (current !== this.cast) {
      this.leaving.push(...[...this.actors.values()].flatMap((actor) => actor ?? []));
      [this.cast, this.actors] = [current, new Map<number, Actor | undefined>()];
      reportTrouble('character', undefined);
    }
    current?.tracks.forEach((track, slot) => {
      track.advance(now);
      const wanted = slot === 0 || track.tracking === 'tracked' || track.tracking === 'lost';
      if (!wanted && this.actors.get(slot)) {
        this.actors.get(slot)?.release();
        this.actors.delete(slot);
      } else if (wanted && !this.actors.has(slot)) {
        this.bringOn(current, slot).catch((error: unknown) =>
          reportTrouble('character', `The character cannot be drawn: ${messageOf(error)}`),
        );
      }
      this.actors.get(slot)?.update(seconds, this.gap);
    });
  }

  private draw(now: number): void {
    const { canvas, camera, orbit, renderer } = this;
    const seconds = (now - this.drawnAt) / 1000;
    this.drawnAt = now;
    const drawn = renderer.getSize(new THREE.Vector2());
    if (canvas.clientHeight > 0 && (drawn.x !== canvas.clientWidth || drawn.y !== canvas.clientHeight)) {
      renderer.setSize(canvas.clientWidth, canvas.clientHeight, false);
      camera.aspect = canvas.clientWidth / canvas.clientHeight;
      camera.updateProjectionMatrix();
    }
    this.updateActors(now, seconds);
    if (followCharacter.peek() && this.actors.get(0)) {
      const shift = this.centre().sub(orbit.target).setZ(0);
      shift.multiplyScalar(shift.length() > 2 * this.size ? 1 : approachShare(seconds, CAMERA_LAG));
      orbit.target.add(shift);
      camera.position.add(shift);
    }
    orbit.enablePan = !followCharacter.peek();
    orbit.update();
    this.set.update(
      orbit.target,
      this.size * Math.sqrt(Math.max(1, this.actors.size)),
      orbit.getDistance(),
      stageView.peek(),
    );
    renderer.render(this.scene, camera);
  }
}
