import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { countIn } from '../count-in.js';
import { openDropped } from '../drop.js';
import { background, stageView, status } from '../state.js';
import { cameraStream } from '../webcam/webcam.js';
import { Drawer } from './drawer.js';
import { Notices } from './notices.js';
import { listenForKeys } from './shortcuts.js';
import { StageControls } from './stage-controls.js';
import { TopBar } from './top-bar.js';
import { Transport } from './transport.js';
import { Viewport } from './viewport.js';

function Preview({ stream }: { stream: MediaStream }): JSX.Element {
  return (
    <video
      class="preview"
      autoplay
      muted
      playsInline
      aria-label="The camera's picture"
      ref={(video) => {
        if (video && video.srcObject !== stream) video.srcObject = stream;
      }}
    />
  );
}

/** The count before a lesson, large enough to read from the stage. */
function Cue(): JSX.Element | null {
  const word = countIn.value?.left ?? (status.value?.gestures.recording === undefined ? undefined : 'Go');
  if (word === undefined) return null;
  return (
    <div class="cue" role="status">
      <span>{word}</span>
    </div>
  );
}

export function App(): JSX.Element {
  const [dropping, setDropping] = useState(false);
  useEffect(listenForKeys, []);
  const bare = stageView.value;
  const stream = cameraStream.value;
  const onDragOver = (event: DragEvent): void => {
    event.preventDefault();
    setDropping(event.dataTransfer?.types.includes('Files') ?? false);
  };
  const onDrop = (event: DragEvent): void => {
    event.preventDefault();
    setDropping(false);
    if (event.dataTransfer) openDropped(event.dataTransfer, event.shiftKey ? 'recording' : undefined);
  };
  return (
    <div
      class={bare ? 'app bare' : 'app'}
      style={{ background: bare && background.value ? `#${background.value}` : undefined }}
      onDragOver={onDragOver}
      onDrop={onDrop}
    >
      {!bare && <TopBar />}
      <main>
        <Viewport />
        {bare ? <StageControls /> : <Notices />}
        {!bare && stream && <Preview stream={stream} />}
        {!bare && <Transport />}
        {!bare && <Cue />}
      </main>
      {!bare && <Drawer />}
      {dropping && (
        <div class="drop" onDragLeave={() => setDropping(false)}>
          Drop a recording, a video, a character, a mapping or gestures
          <small>
            A robot can come as a folder or a zip. Hold Shift to play an animated character instead of wearing it.
          </small>
        </div>
      )}
    </div>
  );
}
