import type { JSX } from 'preact';
import { DEGREE } from '../../src/math/scalars.js';
import type { PerformerStatus, StatusMessage } from '../../src/protocol/status.js';
import { command } from '../api.js';
import { cameras, chosenCamera } from '../webcam/camera.js';
import { cameraStream, chooseWebcam, idOf } from '../webcam/webcam.js';
import { Choice, Switch } from './controls.js';
import { FaceAndHandsSwitch } from './webcam-settings.js';

const TRACKING = { waiting: 'No one yet', tracked: 'Tracked', lost: 'Out of view' };

function PerformerRow({ id, slot, tracking, calibration }: PerformerStatus): JSX.Element {
  return (
    <li>
      <i class={tracking === 'tracked' ? 'lamp on' : 'lamp'} />
      <span>
        {tracking === 'waiting' ? `Place ${slot + 1}` : `Performer ${id}`}
        <small>{TRACKING[tracking]}</small>
        {calibration.state === 'done' && (
          <small>
            Calibrated: arm {calibration.arm.toFixed(2)} m, leg {calibration.leg.toFixed(2)} m
          </small>
        )}
        {calibration.state === 'waiting' && tracking === 'tracked' && (
          <small>
            Not calibrated <progress aria-label="Calibration" value={calibration.progress} />
          </small>
        )}
      </span>
    </li>
  );
}

function CameraChoice(): JSX.Element | null {
  const ids = cameras.value.map(({ deviceId }) => deviceId);
  const stream = cameraStream.value;
  if (ids.length === 0) return null;
  const nameOf = (id: string): string =>
    id === '' ? 'Choose a camera' : cameras.value[ids.indexOf(id)].label || `Camera ${ids.indexOf(id) + 1}`;
  const current = stream && ids.includes(idOf(stream)) ? idOf(stream) : '';
  const choose = (id: string): void => {
    chosenCamera.value = id;
    chooseWebcam();
  };
  return (
    <section>
      <h2>Webcam</h2>
      <Choice
        label="Camera"
        value={current}
        options={current ? ids : ['', ...ids]}
        wording={nameOf}
        onChange={choose}
      />
    </section>
  );
}

export function PerformerPanel({ now }: { now: StatusMessage }): JSX.Element {
  const calibrates = now.performers.some(({ calibration }) => calibration.state !== 'off');
  return (
    <>
      <ul class="performers">
        {now.performers.map((performer) => (
          <PerformerRow key={performer.slot} {...performer} />
        ))}
      </ul>
      {now.source === 'webcam' && <CameraChoice />}
      <section>
        <h2>Calibration</h2>
        {calibrates ? (
          <>
            <p class="hint">
              Stand still and straight for a second, facing the audience. That finds the floor, the camera's tilt
              {now.tilt !== undefined && ` (now ${(now.tilt / DEGREE).toFixed(0)}°)`} and your neutral pose.
            </p>
            <button type="button" onClick={() => command({ type: 'calibrate' })}>
              {now.performers.some(({ calibration }) => calibration.state === 'done') ? 'Calibrate again' : 'Calibrate'}
            </button>
          </>
        ) : (
          <p class="hint">This source is taken as it is, with no calibration.</p>
        )}
      </section>
      <section>
        <FaceAndHandsSwitch />
        <Switch
          on={now.mirror}
          hint="The character moves as your reflection."
          onChange={(on) => command({ type: 'mirror', on })}
        >
          Mirror
        </Switch>
        <Switch on={now.frozen} hint="The character holds its pose." onChange={(on) => command({ type: 'freeze', on })}>
          Freeze
        </Switch>
      </section>
    </>
  );
}
