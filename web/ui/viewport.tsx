import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { Theatre } from '../scene/theatre.js';
import { reportTrouble } from '../state.js';

let theatre: Theatre | undefined;

export function resetCamera(): void {
  theatre?.resetCamera();
}

export function Viewport(): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    try {
      theatre = canvas.current ? new Theatre(canvas.current) : undefined;
      // For the browser's console, and for tests of what is drawn.
      Object.assign(window, { scene: theatre?.scene });
    } catch {
      reportTrouble('webgl', 'This browser has no WebGL, so the character cannot be drawn. Everything else works.');
    }
  }, []);
  return (
    <canvas
      ref={canvas}
      class="viewport"
      tabIndex={0}
      aria-label="The character. Drag to look around, and scroll to zoom."
    />
  );
}
