import { EventEmitter } from 'node:events';
import { setImmediate as letFramesPass } from 'node:timers/promises';
import type { Body, Frame } from '../body/body.js';
import { SECONDS_TO_REST } from '../tracking/easer.js';
import type { SourceKind } from '../body/recording.js';
import { clamp } from '../math/scalars.js';
import { controlsOf } from '../rig/controls.js';
import type { Pose } from '../rig/pose.js';
import type { Cast, Performance } from '../pipeline/cast.js';
import type { StagedFrame, StageEvents } from './events.js';
import { clock, laterStamp, Meter, TICK } from './meter.js';
import { ManualControl } from '../pipeline/manual-control.js';
import { Pipeline, type PipelineOptions } from '../pipeline/pipeline.js';
import { restingPose, type Animator } from '../pipeline/animator.js';
import { misfitOf } from '../pipeline/replay.js';
import { SourceWatch } from './source-watch.js';
import { WallGuard } from './wall-guard.js';

export type StageOptions = PipelineOptions;

/** A live source has lost its performers when it is silent for three of its own intervals, within these seconds. */
const LEAST_SILENCE = 1;
const MOST_SILENCE = 10;

/** The pipeline with a clock: frames come in from one source, and go out to every listener as poses of the character. */
export class Stage extends EventEmitter<StageEvents> {
  /** What needs a person's attention, by topic. */
  readonly problems = new Map<string, string>();
  readonly meter = new Meter();
  readonly pipeline: Pipeline;
  /** Whether `accept` is heeded. It is not while a recording or a WebSocket has the stage. */
  linked = true;
  /** The kind of the present source. */
  kind: SourceKind;
  frozen = false;
  /** Glides through seeks, loops and changes of source, as hardware needs. So it does while `guarded` is heard. */
  gentle = false;
  /** What has been set by hand since manual mode began. */
  readonly byHand = new Map<string, number>();
  private copies: ManualControl[];
  private readonly ticker = setInterval(() => this.tick(), TICK * 1000).unref();
  private readonly guard = new WallGuard((frame) => this.emit('guarded', frame));
  private readonly watch = new SourceWatch((topic, problem) => this.report(topic, problem));
  /** The source's time and our stamp for the last frame out. */
  private time = 0;
  private stamp = 0;
  /** When the last live frame came, and for how many seconds no performer has been tracked. */
  private heardAt = Infinity;
  private restedFor = Infinity;
  /** Those in the source's last frame. */
  private inView: readonly Body[] = [];
  private misfit: string | undefined;
  private silence = LEAST_SILENCE;

  constructor(
    public cast: Cast,
    readonly options: StageOptions,
  ) {
    super();
    this.kind = options.kind;
    this.pipeline = new Pipeline(cast, options);
    this.copies = this.makeCopies(restingPose(cast));
  }

  /** What the character shows now. Before the first frame, it stands at ease. */
  get latest(): StagedFrame {
    return { time: this.time, stamp: this.stamp || clock(), source: undefined, performances: this.copies };
  }

  get manual(): boolean {
    return this.copies[0].isManual;
  }

  /** The event for outputs that can reach hardware. `raw` promises them the mapping's own numbers. */
  get hardwareEvent(): 'frame' | 'guarded' {
    return this.options.raw ? 'frame' : 'guarded';
  }

  private get isGuarded(): boolean {
    return this.listenerCount('guarded') > 0;
  }

  /** With `raw` the pipeline holds on to a performer who has gone, but a person should be told. */
  trackingOf(slot: number): Performance['tracking'] {
    const { tracking, id } = this.copies[slot];
    const isGone = clock() - this.heardAt > this.silence || !this.inView.some((body) => body.id === id);
    return this.options.raw && tracking === 'tracked' && isGone ? 'lost' : tracking;
  }

  /** Takes a frame from a link. */
  accept(frame: Frame): void {
    if (this.linked) this.perform(frame, { live: true });
  }

  /** Takes a frame from the present source. When a live one falls silent, the character eases to rest. */
  perform(frame: Frame, { live }: { live: boolean }): void {
    const arrival = clock();
    this.silence = clamp(3 * (arrival - this.heardAt), LEAST_SILENCE, MOST_SILENCE);
    this.heardAt = live ? arrival : Infinity;
    this.inView = frame.bodies;
    const misfit = frame.robot && misfitOf(this.cast.character.rig, frame.robot);
    if (misfit !== this.misfit)
      this.report('robot', misfit && `This is another robot's motion: the character has ${misfit}.`);
    this.misfit = misfit;
    if (live) this.watch.observe(frame);
    const wasWaiting = this.copies[0].tracking === 'waiting';
    const startsOver = this.pipeline.startsOver(frame.time);
    this.pipeline.process(frame);
    if (startsOver || (wasWaiting && this.copies[0].tracking === 'tracked')) this.glideIfGentle();
    this.publish(frame.time, frame, arrival);
  }

  /** Gives the present pose to the `guarded` outputs once more. */
  repeatGuarded(): void {
    this.guard.pass(this.cast, { ...this.latest, stamp: clock() });
  }

  /** For a seek or a loop. */
  restart(): void {
    this.pipeline.restart();
    this.glideIfGentle();
  }

  changeSource(kind: SourceKind): void {
    this.kind = kind;
    this.pipeline.changeSource(kind, this.cast);
    this.heardAt = Infinity;
    this.watch.reset();
    this.glideIfGentle();
  }

  /** Glides from the pose that is shown to whatever comes next, if only to rest. */
  glide(): void {
    if (this.stamp > 0) for (const copy of this.copies) copy.handOver();
  }

  /**
   * A new copy's first pose takes a solver many frames' work, so the copies are made one by one, between frames.
   * `onChange` runs as they take over, before any listener hears of it.
   */
  async recast(cast: Cast, onChange?: () => void): Promise<void> {
    const resting = restingPose(cast);
    const animators: Animator[] = [];
    for (const performer of this.pipeline.performers) {
      await letFramesPass();
      animators.push(performer.rehearse(cast));
    }
    await letFramesPass();
    const shown = cast.character === this.cast.character ? this.copies.map((copy) => copy.pose) : [];
    const staysManual = this.manual && shown.length > 0;
    const controls = new Set(controlsOf(cast.character.rig, cast.plan.channels).map(({ name }) => name));
    const byHand = [...this.byHand].filter(([name]) => controls.has(name));
    this.cast = cast;
    this.pipeline.performers.forEach((performer, slot) => performer.recast(animators[slot]));
    this.copies = this.makeCopies(resting);
    shown.forEach((pose, slot) => this.copies[slot].handOver(pose));
    this.byHand.clear();
    if (staysManual) this.setManual(Object.fromEntries(byHand));
    onChange?.();
    this.emit('cast', cast);
    this.emit('status');
    this.publish(this.time);
  }

  setFrozen(frozen: boolean): void {
    if (this.frozen && !frozen) for (const copy of this.copies) copy.handOver();
    this.frozen = frozen;
  }

  /** Sets joints by hand, by name. They drive the outputs in place of the mapping, until `undefined` ends that. */
  setManual(values: Readonly<Record<string, number>> | undefined): void {
    for (const copy of this.copies) copy.setManual(values);
    if (!values) this.byHand.clear();
    for (const [name, value] of Object.entries(values ?? {})) this.byHand.set(name, value);
  }

  /** Shows a problem on the terminal and the dashboard, until it is reported as `undefined`. */
  report(topic: string, problem: string | undefined): void {
    if (this.problems.get(topic) === problem) return;
    if (problem === undefined) this.problems.delete(topic);
    else this.problems.set(topic, problem);
    if (problem !== undefined) this.emit('problem', problem);
    this.emit('status');
  }

  close(): void {
    clearInterval(this.ticker);
    this.guard.close();
  }

  private makeCopies(resting: Pose): ManualControl[] {
    return this.pipeline.performers.map((performer) => new ManualControl(this.cast, performer, resting));
  }

  private glideIfGentle(): void {
    if (this.gentle || this.isGuarded) this.glide();
  }

  private tick(): void {
    const now = clock();
    if (now - this.stamp < TICK * 0.9) return;
    if (!this.options.raw && now - this.heardAt > this.silence && this.restedFor < SECONDS_TO_REST + 2 * TICK) {
      this.pipeline.idle(TICK);
      this.publish(this.time + TICK);
    } else if (this.manual || this.copies.some((copy) => copy.isGliding)) {
      this.publish(this.time);
    }
  }

  private publish(time: number, source?: Frame, arrival?: number): void {
    const stamp = laterStamp(this.stamp);
    const step = Math.min(stamp - this.stamp, 2 * TICK);
    const tracked = this.copies.some((copy) => copy.tracking === 'tracked');
    this.restedFor = tracked ? 0 : this.restedFor + Math.min(step, TICK);
    this.time = time;
    this.stamp = stamp;
    for (const copy of this.copies) copy.update(step, this.frozen);
    const frame = { time, stamp, source, performances: this.copies };
    this.emit('frame', frame);
    if (this.isGuarded) this.guard.pass(this.cast, frame);
    if (arrival !== undefined) this.meter.count(arrival, clock());
    this.emit('record', frame);
    if (!this.pipeline.wasLate) this.emit('spot', frame);
  }
}
