import type { ComponentChildren, JSX } from 'preact';
import type { StatusMessage } from '../../src/protocol/status.js';
import { command, socketAddress } from '../api.js';
import { connection, lastGesture, reportTrouble, status, troubles } from '../state.js';
import { cameraState, chooseWebcam } from '../webcam/webcam.js';
import { IconButton } from './controls.js';
import { sourceWording } from './top-bar.js';

const CONNECTION = {
  connecting: 'Connecting…',
  lost: 'The service is not answering. Reconnecting…',
  refused: 'The service has a new access token. Open the address that it printed.',
};

function Problem({ children, onClose }: { children: ComponentChildren; onClose?: () => void }): JSX.Element {
  return (
    <div class="notice problem" role="alert">
      <span>{children}</span>
      {onClose && <IconButton label="Dismiss" icon="close" onClick={onClose} />}
    </div>
  );
}

/** What a person should do next for the character to move, if anything. */
function advice({ source, rate, playback, performers }: StatusMessage): ComponentChildren {
  if (source === 'webcam' && cameraState.value === 'starting') return 'Starting the camera…';
  if (!playback && rate === 0 && source === 'webcam' && cameraState.value === 'off') {
    return (
      <button type="button" onClick={chooseWebcam}>
        Use this device's camera
      </button>
    );
  }
  if (!playback && rate === 0 && source === 'ws')
    return (
      <>
        Waiting for skeletons at <code>{socketAddress('ws/skeleton')}</code>
      </>
    );
  const tracked = performers.filter(({ tracking }) => tracking === 'tracked');
  if (tracked.length === 0) {
    const lost = performers.some(({ tracking }) => tracking === 'lost');
    if (playback) return lost && 'Tracking was lost here.';
    return lost ? 'The performer is lost. Step back into view.' : `Waiting for a performer (${sourceWording(source)}).`;
  }
  const calibration = tracked.map((performer) => performer.calibration).find(({ state }) => state === 'waiting');
  return (
    calibration?.state === 'waiting' &&
    !playback && (
      <>
        Stand still to calibrate <progress aria-label="Calibration" value={calibration.progress} />
      </>
    )
  );
}

export function Notices(): JSX.Element {
  const now = connection.value === 'open' ? status.value : undefined;
  const gesture = lastGesture.value;
  const states = now
    ? [
        now.loading && `Loading ${now.loading}…`,
        advice(now),
        now.take && `Recording to ${now.take}`,
        now.manual && (
          <>
            Manual mode{' '}
            <button type="button" onClick={() => command({ type: 'manual', values: null })}>
              Follow the performer
            </button>
          </>
        ),
        now.frozen && (
          <>
            Frozen{' '}
            <button type="button" onClick={() => command({ type: 'freeze', on: false })}>
              Release
            </button>
          </>
        ),
      ]
    : [];
  return (
    <div class="notices">
      {connection.value !== 'open' && <Problem>{CONNECTION[connection.value]}</Problem>}
      {now?.problems.map(({ topic, message }) => (
        <Problem key={topic} onClose={() => command({ type: 'dismiss', topic })}>
          {message}
        </Problem>
      ))}
      {Object.entries(troubles.value).map(([topic, message]) => (
        <Problem key={topic} onClose={() => reportTrouble(topic, undefined)}>
          {message}
        </Problem>
      ))}
      {states.map(
        (state, index) =>
          state && (
            <div key={index} class="notice" role="status">
              {state}
            </div>
          ),
      )}
      {gesture && (
        <div
          key={gesture.stamp}
          class="notice gesture"
          role="status"
          onAnimationEnd={() => (lastGesture.value = undefined)}
        >
          {gesture.name}
        </div>
      )}
    </div>
  );
}
