import type { ComponentChildren, JSX } from 'preact';
import { signal } from '@preact/signals';
import type { StatusMessage } from '../../src/protocol/status.js';
import { command, socketAddress } from '../api.js';
import { cast, connection, news, panel, reportTrouble, savedTake, showSettings, status, troubles } from '../state.js';
import { cameraRefusal, cameraState, cameraStream, chooseWebcam } from '../webcam/webcam.js';
import { IconButton } from './controls.js';
import { sourceWording } from './top-bar.js';

const CONNECTION = {
  lost: 'The service is not answering. Reconnecting… If it has stopped, start it again.',
  refused: 'The service has a new access token. Open the address that it printed.',
};

/** Below this many frames a second, a character visibly steps from pose to pose. */
const SLOW_RATE = 8;

const sourceOfTake = ({ sources }: StatusMessage, file = ''): string =>
  sources.includes(`./${file}`) ? `./${file}` : file;

interface ProblemProps {
  children: ComponentChildren;
  onRetry?: () => void;
  onClose?: () => void;
}

function Problem({ children, onRetry, onClose }: ProblemProps): JSX.Element {
  return (
    <div class="notice problem" role="alert">
      <span>{children}</span>
      {onRetry && <Action onClick={onRetry}>Try again</Action>}
      {onClose && <IconButton label="Dismiss" icon="close" onClick={onClose} />}
    </div>
  );
}

function Action({ children, onClick }: { children: string; onClick: () => void }): JSX.Element {
  return (
    <button type="button" onClick={onClick}>
      {children}
    </button>
  );
}

/** The characters whose warnings a person has seen or waved away. */
const heeded = signal<readonly string[]>([]);

/** Points at the character's warnings, which are too long to lie over it. */
function warningOf(name: string): ComponentChildren {
  const heed = (): void => void (heeded.value = [...heeded.value, name]);
  const show = (): void => {
    heed();
    panel.value = 'mapping';
    showSettings.value = true;
  };
  return (
    <>
      {name} opened with a warning <Action onClick={show}>Show</Action>
      <IconButton label="Dismiss" icon="close" onClick={heed} />
    </>
  );
}

/** What a person should do next for the character to move, if anything. */
function advice({ source, rate, playback, performers }: StatusMessage): ComponentChildren {
  const camera = source === 'webcam' ? cameraState.value : undefined;
  if (camera === 'starting')
    return cameraStream.value ? 'Starting the tracker…' : 'Waiting for the camera. Allow it if the browser asks.';
  if (camera === 'unplugged' || (camera === 'off' && 'camera' in troubles.value)) return undefined;
  if (camera === 'off' && rate === 0)
    return (
      <>
        No camera is on. <Action onClick={chooseWebcam}>Use this device's</Action>
      </>
    );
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
    if (lost) return 'The performer is lost. Step back into view.';
    return rate > 0 || camera
      ? 'No one is in view. Stand where the camera sees you.'
      : `Waiting for a performer from ${sourceWording(source)}.`;
  }
  const next = tracked.find(({ calibration }) => calibration.state === 'waiting');
  return (
    next?.calibration.state === 'waiting' &&
    !playback && (
      <>
        {tracked.length > 1 ? `Performer ${next.id}: stand` : 'Stand'} still to calibrate{' '}
        <progress aria-label="Calibration" value={next.calibration.progress} />
      </>
    )
  );
}

export function Notices(): JSX.Element {
  const link = connection.value;
  const now = link === 'open' ? status.value : undefined;
  const about = cast.value?.about;
  const latest = news.value;
  const states = now
    ? [
        now.loading && `Loading ${now.loading}…`,
        advice(now),
        cameraState.value === 'on' &&
          now.rate > 0 &&
          now.rate < SLOW_RATE &&
          'Tracking is slow. Close other programs, or turn on graphics acceleration in the browser.',
        about && about.warnings.length > 0 && !heeded.value.includes(about.name) && warningOf(about.name),
        now.take && (
          <>
            <i class="lamp recording" /> Recording to {now.take}
          </>
        ),
        savedTake.value && (
          <>
            Saved {savedTake.value}
            {!/^(\/|\w:)/.test(savedTake.value) && ' where Standin was started'}{' '}
            <Action onClick={() => command({ type: 'source', name: sourceOfTake(now, savedTake.value) })}>
              Replay
            </Action>
            <IconButton label="Dismiss" icon="close" onClick={() => (savedTake.value = undefined)} />
          </>
        ),
        now.manual && (
          <>
            Manual mode <Action onClick={() => command({ type: 'manual', values: null })}>Follow the performer</Action>
          </>
        ),
        now.frozen && (
          <>
            Frozen <Action onClick={() => command({ type: 'freeze', on: false })}>Release</Action>
          </>
        ),
      ]
    : [link === 'connecting' && 'Connecting…'];
  return (
    <div class="notices">
      {(link === 'lost' || link === 'refused') && <Problem>{CONNECTION[link]}</Problem>}
      {cameraState.value === 'unplugged' && (
        <Problem>The camera is unplugged. Plug it in again, or choose another in the Performer settings.</Problem>
      )}
      {cameraRefusal.value && <Problem>This page's camera is not used: {cameraRefusal.value}</Problem>}
      {now?.problems.map(({ topic, message }) => (
        <Problem key={topic} onClose={() => command({ type: 'dismiss', topic })}>
          {message}
        </Problem>
      ))}
      {Object.entries(troubles.value).map(([topic, message]) => (
        <Problem
          key={topic}
          onRetry={topic === 'camera' ? chooseWebcam : undefined}
          onClose={() => reportTrouble(topic, undefined)}
        >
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
      {latest && (
        <div key={latest.at} class="notice news" role="status" onAnimationEnd={() => (news.value = undefined)}>
          {latest.text}
        </div>
      )}
    </div>
  );
}
