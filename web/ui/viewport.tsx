import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { toggleFullScreen } from '../page.js';
import { SceneRenderer } from '../scene/scene-renderer.js';
import { reportTrouble, stageView } from '../state.js';

let renderer: SceneRenderer | undefined;

export function setFollowing(following: boolean): void {
  renderer?.follower.setFollowing(following);
}

export function Viewport(): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const bare = stageView.value;
  useEffect(() => {
    try {
      renderer = canvas.current ? new SceneRenderer(canvas.current) : undefined;
      // For the browser's console, and for tests of what is drawn.
      Object.assign(window, { scene: renderer?.scene });
    } catch {
      reportTrouble('webgl', 'This browser has no WebGL, so the character cannot be drawn. Everything else works.');
    }
  }, []);
  // The control that had the focus has gone, and the arrow keys should frame the character.
  useEffect(() => {
    if (bare) canvas.current?.focus();
  }, [bare]);
  return (
    <canvas
      ref={canvas}
      class="viewport"
      tabIndex={0}
      role="application"
      aria-label="The character. The arrow keys move the view, and with Shift they turn it."
      onDblClick={() => bare && toggleFullScreen()}
    />
  );
}
