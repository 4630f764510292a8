import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { openFiles } from '../api.js';
import { background, stageView } from '../state.js';
import { cameraStream } from '../webcam/webcam.js';
import { Drawer } from './drawer.js';
import { Notices } from './notices.js';
import { onKey } from './shortcuts.js';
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

export function App(): JSX.Element {
  const [dropping, setDropping] = useState(false);
  useEffect(() => addEventListener('keydown', onKey), []);
  const bare = stageView.value;
  const stream = cameraStream.value;
  const onDragOver = (event: DragEvent): void => {
    event.preventDefault();
    setDropping(event.dataTransfer?.types.includes('Files') ?? false);
  };
  const onDrop = (event: DragEvent): void => {
    event.preventDefault();
    setDropping(false);
    void openFiles(event.dataTransfer?.files ?? [], event.shiftKey ? 'recording' : undefined);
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
      </main>
      {!bare && <Drawer />}
      {dropping && (
        <div class="drop" onDragLeave={() => setDropping(false)}>
          Drop a recording, a character or a mapping
          <small>Hold Shift to play an animated glTF instead of wearing it.</small>
        </div>
      )}
    </div>
  );
}
