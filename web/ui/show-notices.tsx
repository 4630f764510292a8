import type { JSX } from 'preact';
import type { ExportStatus } from '../../src/protocol/show.js';
import type { StatusMessage } from '../../src/protocol/status.js';
import { command } from '../api.js';
import { exportAddress, preview } from '../exporting.js';
import { remembered } from '../remembered.js';
import { note, openPanel, savedTake } from '../state.js';
import { clockFace, fileName, sourceWording } from '../wording.js';
import { Notice } from './notice.js';
import { forgottenWording } from './show-panel.js';

const staysUnkept = remembered('unkept', false, 'sessionStorage');

export function TakeClock({ seconds }: { seconds: number }): JSX.Element {
  return (
    <span class="take-clock">
      <i class="lamp recording" />
      <output aria-label="Length of the take" aria-live="off">
        {clockFace(Math.floor(seconds), 0)}
      </output>
    </span>
  );
}

function ExportNotice({ source, share, files, warnings, preview: isPreview }: ExportStatus): JSX.Element {
  const cancel = (): void => command({ type: 'cancel-export' });
  if (!files || isPreview)
    return (
      <Notice actions={{ Cancel: cancel }}>
        {isPreview ? 'Preparing a preview of' : 'Exporting'} {sourceWording(source)}{' '}
        <progress aria-label="Export" value={share} />
      </Notice>
    );
  return (
    <Notice onClose={cancel}>
      Exported
      {files.map((file) => [
        ' ',
        <a key={file} href={exportAddress(file)} download={file}>
          {file}
        </a>,
      ])}
      {warnings.map((warning) => (
        <small key={warning}>{warning}</small>
      ))}
    </Notice>
  );
}

/** What is happening to takes, exports and the show's files. */
export function ShowNotices({ now }: { now: StatusMessage }): JSX.Element {
  const [saved, told] = [savedTake.value, note.value];
  const { undo } = told ?? {};
  const exportIt = (): void => {
    savedTake.value = undefined;
    openPanel('takes', 'export');
  };
  return (
    <>
      {now.take !== undefined && (
        <Notice>
          <TakeClock seconds={now.takeSeconds ?? 0} /> Recording to {fileName(now.take)}
        </Notice>
      )}
      {saved !== undefined && (
        <Notice
          actions={{ Replay: () => command({ type: 'source', name: saved }), 'Export it': exportIt }}
          onClose={() => (savedTake.value = undefined)}
        >
          Saved {fileName(saved)}
          {saved.startsWith('./') && ' where Standin was started'}
        </Notice>
      )}
      {now.export && <ExportNotice {...now.export} />}
      {preview.value && (
        <Notice actions={{ 'End the preview': () => (preview.value = undefined) }}>
          This page shows the export's motion
        </Notice>
      )}
      {told && (
        <Notice
          actions={{ Undo: undo && (() => (undo(), (note.value = undefined))) }}
          onClose={() => (note.value = undefined)}
        >
          {told.text}
        </Notice>
      )}
      {now.show.unkept.length > 0 && !staysUnkept.value && saved === undefined && now.take === undefined && (
        <Notice
          actions={{ 'Keep the show': () => command({ type: 'keep' }) }}
          onClose={() => (staysUnkept.value = true)}
        >
          {forgottenWording(now.show)}
        </Notice>
      )}
    </>
  );
}
