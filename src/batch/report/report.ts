import type { Recording } from '../../body/recording.js';
import type { Cast } from '../../pipeline/cast.js';
import { openJob, type JobSource, type Watcher } from '../job.js';
import { partOf, performPart, type MapOptions } from '../map-range.js';
import type { Report } from './figures.js';
import { Meter } from './meter.js';

/** How well a character performs a recording, and when it does badly. Nothing is written. */
export async function reportOn(recording: Recording, cast: Cast, options: MapOptions = {}): Promise<Report> {
  const part = await partOf(recording, options);
  const meter = new Meter(cast, part);
  for await (const frame of performPart(recording, cast, part, options)) meter.observe(frame);
  return meter.report();
}

export async function reportJob(job: JobSource, cast: Cast, watcher: Watcher = {}): Promise<Report> {
  return reportOn(await openJob(job), cast, { ...job.mapOptions, ...watcher });
}
