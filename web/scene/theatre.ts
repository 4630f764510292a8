import * as THREE from 'three';
import { messageOf } from '../../src/errors.js';
import { isSoftware } from '../graphics.js';
import { background, cast, reportTrouble, showSkeleton, stageView, type Cast } from '../state.js';
import { cameraState } from '../webcam/webcam.js';
import { Actor } from './actor.js';
import { Framer, type Subject } from './framer.js';
import { StageSet } from './set.js';

/** From the character to its skeleton, in multiples of its size. */
const GAP = 0.85;
/** Without a GPU, drawing leaves this many milliseconds between frames to everything else; more to a camera. */
const SOFTWARE_PAUSE = 80;
const SOFTWARE_PAUSE_WITH_CAMERA = 600;

/** The 3D view. */
export class Theatre {
  readonly scene = new THREE.Scene();
  readonly framer: Framer;
  private readonly renderer: THREE.WebGLRenderer;
  private readonly set = new StageSet(this.scene);
  /** By slot. A copy is loaded when its performer first appears. */
  private actors = new Map<number, Actor | undefined>();
  private cast: Cast | undefined;
  private leaving: Actor[] = [];
  private subject: Subject = { centre: new THREE.Vector3(), radius: 0, size: 1.5 };
  private drawnAt = 0;

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.shadowMap.enabled = true;
    this.renderer.toneMapping = THREE.NeutralToneMapping;
    const software = isSoftware(this.renderer.getContext());
    this.renderer.setPixelRatio(software ? 1 : Math.min(2, devicePixelRatio));
    this.framer = new Framer(canvas, !software);
    const frame = (): void => {
      this.draw(performance.now());
      const pause = cameraState.peek() === 'off' ? SOFTWARE_PAUSE : SOFTWARE_PAUSE_WITH_CAMERA;
      if (software) setTimeout(() => requestAnimationFrame(frame), pause);
      else requestAnimationFrame(frame);
    };
    frame();
  }

  private get gap(): number | undefined {
    // Several skeletons beside several characters would be a crowd.
    return showSkeleton.peek() && !stageView.peek() && this.actors.size <= 1 ? GAP * this.subject.size : undefined;
  }

  /** While a new character loads, the subject stays as it was. */
  private findSubject(): void {
    const actors = [...this.actors.values()].flatMap((actor) => actor ?? []);
    if (actors.length === 0) return;
    const spots = actors.map(({ spot }) => spot);
    const { gap } = this;
    if (gap !== undefined && actors[0].hasPerformer) spots.push(spots[0].clone().setY(spots[0].y - gap));
    const centre = new THREE.Box3().setFromPoints(spots).getCenter(new THREE.Vector3());
    this.subject = { centre, radius: Math.max(...spots.map((spot) => spot.distanceTo(centre))), size: actors[0].size };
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
    this.subject = { ...this.subject, size: actor.size };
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
    const { canvas, framer, renderer } = this;
    const seconds = (now - this.drawnAt) / 1000;
    this.drawnAt = now;
    const drawn = renderer.getSize(new THREE.Vector2());
    const { clientWidth: width, clientHeight: height } = canvas;
    if (width === 0 || height === 0) return;
    if (drawn.x !== width || drawn.y !== height) renderer.setSize(width, height, false);
    this.updateActors(now, seconds);
    this.findSubject();
    const { size, radius } = this.subject;
    framer.update(seconds, width / height, this.subject);
    // A shadow on a chroma-key colour would spoil the key.
    const floor = !stageView.peek() ? 'boards' : background.peek() === undefined ? 'shadow' : 'none';
    this.set.update(framer.orbit.target, size, radius, framer.orbit.getDistance(), floor);
    renderer.render(this.scene, framer.camera);
  }
}
