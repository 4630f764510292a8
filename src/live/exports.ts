import { mkdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { reportInThread, runInThread } from '../batch/job-runner.js';
import type { JobSource } from '../batch/job.js';
import { outputsOf, type MapOptions } from '../batch/map-recording.js';
import { InputError, messageOf, suggestName } from '../errors.js';
import { newScratchPath } from '../formats/drafts.js';
import { OUTPUT_EXTENSIONS } from '../formats/open-writer.js';
import { stemOf } from '../formats/stem.js';
import type { Command } from '../protocol/commands.js';
import type { ExportStatus, ReportMessage } from '../protocol/show.js';
import { diskName } from './show/names.js';
import type { Details } from './show/settings.js';
import type { Stage } from './stage.js';

/** The page holds a preview in memory, so it ends after this many seconds. */
const LONGEST_PREVIEW = 120;
const TOPIC = 'export';

/** Runs `map`'s own job in a thread, one at a time, and holds the result for the page to fetch. */
export class Exports {
  status: ExportStatus | undefined;
  private running = new AbortController();
  private folder: string | undefined;
  private count = 0;

  constructor(private readonly stage: Stage) {}

  /** Puts a recording, between its marks, on the present character. A preview is its joint states. */
  start(job: JobSource, marks: Details, { source, format, clean, preview }: Command & { type: 'export' }): void {
    const extension = preview ? '.jsonl' : (format ?? '');
    if (!OUTPUT_EXTENSIONS.includes(extension))
      throw new InputError({ cause: `"${extension}" is no format`, remedy: suggestName(extension, OUTPUT_EXTENSIONS) });
    if (this.status && !this.status.files && !this.status.preview)
      throw new InputError({ cause: `${this.status.source} is being exported`, remedy: 'Wait, or cancel that.' });
    this.cancel();
    const { stage } = this;
    const { start } = marks;
    const end = preview ? Math.min(marks.end ?? Infinity, (start ?? 0) + LONGEST_PREVIEW) : marks.end;
    const mapOptions = this.optionsFor({ start, end }, clean);
    const folder = (this.folder = newScratchPath());
    mkdirSync(folder, { mode: 0o700 });
    const output = join(folder, diskName(stemOf(source)) + extension);
    const status: ExportStatus = { id: ++this.count, source, preview: preview ?? false, share: 0, warnings: [] };
    const { signal } = (this.running = new AbortController());
    const named = (message: string): string => message.replaceAll(join(folder, '/'), '');
    this.status = status;
    stage.report(TOPIC, undefined);
    runInThread({ ...job, mapOptions, output }, stage.cast, {
      signal,
      onProgress: (share) => (status.share = share),
      onWarning: (warning) => status.warnings.push(named(warning)),
    }).then(
      () => (status.files = outputsOf(output, mapOptions.performers).map((path) => basename(path))),
      (error: unknown) => {
        if (signal.aborted) return;
        this.cancel();
        stage.report(TOPIC, `The export failed. ${named(messageOf(error))}`);
      },
    );
  }

  /** How good the motion of an export would be. */
  async report(job: JobSource, marks: Details, clean: boolean, signal: AbortSignal): Promise<ReportMessage> {
    const { figures, moments } = await reportInThread(
      { ...job, mapOptions: this.optionsFor(marks, clean) },
      this.stage.cast,
      { signal },
    );
    const from = marks.start ?? 0;
    return {
      figures,
      moments: moments.map(({ start, end, text }) => ({ start: from + start, end: from + end, text })),
    };
  }

  /** Where a finished file lies. */
  pathOf(file: string): string | undefined {
    return this.folder && this.status?.files?.includes(file) ? join(this.folder, file) : undefined;
  }

  /** Ends the export, or discards its result. */
  cancel(): void {
    this.running.abort();
    try {
      if (this.folder) rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
    } catch {
      // Windows keeps a folder while a file in it is open. The next service removes it.
    }
    this.status = this.folder = undefined;
  }

  private optionsFor({ start, end }: Details, clean: boolean | undefined): MapOptions {
    const { raw, performer, performers } = this.stage.options;
    return { raw, performer, performers, mirror: this.stage.pipeline.mirror, clean: clean ?? true, start, end };
  }
}
