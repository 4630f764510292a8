import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { faceAndHands } from '../webcam/models.js';
import { cameraRate, trackFaceAndHands } from '../webcam/webcam.js';
import { IconButton, Switch } from './controls.js';

/** Below these many pictures a second, blinks are missed, and a character visibly steps from pose to pose. */
const SLOW_FOR_FACE = 12;
const SLOW_FOR_BODY = 8;

const accepted = signal(false);

/** Says when this machine cannot keep up with its camera, and what would help. */
export function SlowTrackingNotice(): JSX.Element | null {
  const rate = cameraRate.value;
  const full = faceAndHands.value;
  if (accepted.value || rate === undefined || rate >= (full ? SLOW_FOR_FACE : SLOW_FOR_BODY)) return null;
  return (
    <div class="notice" role="status">
      Tracking is slow. Close other programs, or turn on graphics acceleration in the browser.
      {full && (
        <button type="button" onClick={() => trackFaceAndHands(false)}>
          Track the body only
        </button>
      )}
      <IconButton label="Dismiss" icon="close" onClick={() => (accepted.value = true)} />
    </div>
  );
}

export function FaceAndHandsSwitch(): JSX.Element {
  return (
    <Switch
      on={faceAndHands.value}
      hint="From the webcam and from videos. The body alone is faster."
      onChange={trackFaceAndHands}
    >
      Face and hands
    </Switch>
  );
}
