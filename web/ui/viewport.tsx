import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { toggleFullScreen } from '../page.js';
import { SceneRenderer } from '../scene/scene-renderer.js';
import { markedNode, picking, reportTrouble, stageView } from '../state.js';

let renderer: SceneRenderer | undefined;

export function setFollowing(following: boolean): void {
  renderer?.follower.setFollowing(following);
}

/** Moves the view sideways, by a share of the character's size. It then stays there, and follows no longer. */
export function slideView(share: number): void {
  renderer?.follower.slide(share);
}

/** Pixels that the pointer may move between a press and its release, for that to be a click and no drag. */
const CLICK = 5;
let pressed = [0, 0];

function aim({ offsetX, offsetY }: MouseEvent): void {
  if (picking.value) markedNode.value = renderer?.boneAt(offsetX, offsetY);
}

function pick(event: MouseEvent): void {
  const wanted = picking.value;
  if (!wanted || Math.hypot(event.offsetX - pressed[0], event.offsetY - pressed[1]) > CLICK) return;
  const node = renderer?.boneAt(event.offsetX, event.offsetY);
  picking.value = markedNode.value = undefined;
  if (node !== undefined) wanted.onPick(node);
}

export function Viewport(): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const bare = stageView.value;
  useEffect(() => {
    try {
      renderer = canvas.current ? new SceneRenderer(canvas.current) : undefined;
      // For the browser's console, and for tests of what is drawn.
      Object.assign(window, { scene: renderer?.scene, camera: renderer?.follower.camera });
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
      class={picking.value ? 'viewport picking' : 'viewport'}
      tabIndex={0}
      role="application"
      aria-label="The character. The arrow keys move the view, and with Shift they turn it."
      onPointerDown={({ offsetX, offsetY }) => (pressed = [offsetX, offsetY])}
      onPointerMove={aim}
      onPointerLeave={() => (markedNode.value = undefined)}
      onClick={pick}
      onDblClick={() => bare && toggleFullScreen()}
    />
  );
}
