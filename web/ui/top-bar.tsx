import type { JSX } from 'preact';
import type { StatusMessage } from '../../src/protocol/status.js';
import { command } from '../api.js';
import { askForFiles } from '../drop.js';
import { connection, showSettings, stageView, status, transit } from '../state.js';
import { cameraState, chooseWebcam, toggleWebcam } from '../webcam/webcam.js';
import { sourceWording } from '../wording.js';
import { Choice, IconButton } from './controls.js';

function Meters({ now }: { now: StatusMessage }): JSX.Element {
  const flowing = now.rate > 0 && connection.value === 'open';
  return (
    <span
      class="meters"
      title="Frames a second from the source, and the time from a frame's arrival at the service to this page"
    >
      <i class={flowing ? 'lamp on' : 'lamp'} />
      <output aria-label="Rate" aria-live="off">
        {flowing ? now.rate.toFixed(0) : '–'} Hz
      </output>
      <output aria-label="Latency" aria-live="off">
        {flowing ? ((now.latency + transit.value) * 1000).toFixed(1) : '–'} ms
      </output>
    </span>
  );
}

export function TopBar(): JSX.Element {
  const now = status.value;
  const chooseSource = (name: string): void => (name === 'webcam' ? chooseWebcam() : command({ type: 'source', name }));
  return (
    <header inert={connection.value !== 'open'}>
      <h1>
        <img src="icon.svg" alt="" />
        <span>Standin</span>
      </h1>
      {now && (
        <>
          <Choice
            label="Source"
            value={now.source}
            options={now.sources}
            wording={sourceWording}
            onChange={chooseSource}
          />
          <span class="arrow" aria-hidden="true">
            →
          </span>
          <Choice
            label="Character"
            value={now.character}
            options={now.characters}
            onChange={(name) => command({ type: 'character', name })}
          />
          <Meters now={now} />
          <IconButton label="Open" icon="open" worded shortcut="O" onClick={() => askForFiles()} />
          <IconButton
            label="Webcam"
            icon="camera"
            worded
            pressed={cameraState.value !== 'off'}
            shortcut="W"
            onClick={toggleWebcam}
          />
          <IconButton
            label={now.take ? 'Stop take' : 'Record'}
            icon="record"
            worded
            pressed={now.take !== undefined}
            shortcut="R"
            onClick={() => command({ type: 'record' })}
          />
          <IconButton label="Stage view" icon="stage" worded shortcut="S" onClick={() => (stageView.value = true)} />
          <IconButton
            label="Settings"
            icon="settings"
            worded
            pressed={showSettings.value}
            shortcut="P"
            onClick={() => (showSettings.value = !showSettings.value)}
          />
        </>
      )}
    </header>
  );
}
