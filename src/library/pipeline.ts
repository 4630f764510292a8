import type { Frame } from '../body/body.js';
import { InputError } from '../errors.js';
import type { Performance } from '../pipeline/cast.js';
import { Pipeline as WholePipeline, type PipelineOptions as WholeOptions } from '../pipeline/pipeline.js';
import { JOINT_NAMES, publicBody, wholeBody } from './bodies.js';
import { casts, type Cast } from './casts.js';
import { checkOptions, pipelineOptions } from './options.js';

/** The `kind` is `tracker` by default. */
export type PipelineOptions = Partial<WholeOptions>;

export interface Pipeline {
  /** One Performance for each copy of the character. Their Bodies and Poses are reused for the next frame. */
  process(frame: Frame): readonly Performance[];
  /** For a seek: restarts the filters and the solver, and keeps the calibration. */
  restart(): void;
  recalibrate(): void;
}

function checkFrame(frame: Partial<Frame> | undefined): void {
  const isWhole = frame?.bodies?.every((body) => body.joints?.length === JOINT_NAMES.length);
  if (isWhole && typeof frame?.time === 'number') return;
  const remedy = 'Pass { time, bodies }, with the time in seconds and bodies from createBody.';
  throw new InputError({ place: 'process', cause: 'this is not a frame', remedy });
}

/**
 * Turns frames into poses as `serve` and `map` do. It reads no clock.
 *
 * @example
 * const pipeline = createPipeline(await loadCast({ character: 'robot.urdf' }));
 * const [{ pose }] = pipeline.process({ time: 0, bodies: [body] });
 */
export function createPipeline(cast: Cast, options: PipelineOptions = {}): Pipeline {
  checkOptions('createPipeline', pipelineOptions, options);
  const pipeline = new WholePipeline(casts.open(cast), { ...options, kind: options.kind ?? 'tracker' });
  return {
    process(frame) {
      checkFrame(frame);
      return pipeline
        .process({ ...frame, bodies: frame.bodies.map(wholeBody) })
        .map(({ slot, id, tracking, body, pose }) => ({ slot, id, tracking, body: publicBody(body), pose }));
    },
    restart: () => pipeline.restart(),
    recalibrate: () => pipeline.recalibrate(),
  };
}
