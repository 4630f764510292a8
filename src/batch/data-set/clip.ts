// One clip of a data set. Whatever becomes of it is a result, so that the others go on.
import type { Recording, SourceKind } from '../../body/recording.js';
import { InputError, type Fault } from '../../errors.js';
import { isStray } from '../../formats/find-recordings.js';
import { makeFolderFor } from '../../formats/output-file.js';
import type { Cast } from '../../pipeline/cast.js';
import { openJob, runJob, type MapJob, type Watcher } from '../job.js';
import type { Report } from '../report/figures.js';

export interface ClipJob extends MapJob {
  /** Found in a folder, and so perhaps no recording at all. */
  readonly found: boolean;
  readonly makesFolder: boolean;
  readonly isMeasured: boolean;
  /** Its output is there already. It is opened only to learn whether that output is its own, or a namesake's. */
  readonly isDone: boolean;
}

export interface ClipResult {
  /** A stray was never meant as a recording. */
  readonly status: 'written' | 'kept' | 'failed' | 'unreadable' | 'stray';
  readonly fault?: Fault;
  readonly kind?: SourceKind;
  readonly report?: Report;
  readonly warnings?: readonly string[];
  readonly notes?: readonly string[];
}

export async function mapClip(job: ClipJob, cast: Cast, { onProgress }: Watcher): Promise<ClipResult> {
  const [warnings, notes]: string[][] = [[], []];
  let recording: Recording | undefined;
  let report: Report | undefined;
  try {
    recording = await openJob(job);
    if (job.isDone) return { status: 'kept' };
    if (job.makesFolder) makeFolderFor(job.output);
    const watcher: Watcher = {
      onProgress,
      onWarning: (text) => warnings.push(text),
      onNote: (text) => notes.push(text),
      onReport: job.isMeasured ? (made) => (report = made) : undefined,
    };
    await runJob(job, cast, watcher, recording);
    return { status: 'written', kind: recording.kind, warnings, notes, report };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (!recording && job.found && isStray(job.input, error)) return { status: 'stray' };
    return { status: recording ? 'failed' : 'unreadable', fault: error.fault, warnings };
  }
}
