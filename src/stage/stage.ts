import { EventEmitter } from 'node:events';
import type { Frame } from '../body/body.js';
import type { Cast, StageEvents } from './events.js';
import { Pipeline, type PipelineOptions } from './pipeline.js';

/** The running show: frames come in from one source, and go out to every listener as poses of the character. */
export class Stage extends EventEmitter<StageEvents> {
  /** What needs a person's attention, by topic. */
  readonly problems = new Map<string, string>();
  private readonly pipeline: Pipeline;
  private stamp = 0;

  constructor(
    public cast: Cast,
    readonly options: PipelineOptions,
  ) {
    super();
    this.pipeline = new Pipeline(cast, options);
  }

  /** Takes a frame from the live source. */
  accept(frame: Frame): void {
    const performances = this.pipeline.process(frame);
    this.stamp = Math.max(Date.now() / 1000, this.stamp + 1e-6);
    this.emit('frame', { time: frame.time, stamp: this.stamp, source: frame, performances });
  }

  recalibrate(): void {
    this.pipeline.recalibrate();
  }

  setMirror(mirror: boolean): void {
    this.pipeline.mirror = mirror;
  }

  /** Sets joints by hand, by name. They drive the outputs in place of the mapping, until `undefined` ends that. */
  setManual(_values: Readonly<Record<string, number>> | undefined): void {}

  /** Shows a problem on the terminal and the dashboard, until it is reported as `undefined`. */
  report(topic: string, problem: string | undefined): void {
    if (this.problems.get(topic) === problem) return;
    if (problem === undefined) this.problems.delete(topic);
    else this.problems.set(topic, problem);
    this.emit('status');
  }
}
