import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import type { StatusMessage } from '../../src/protocol/status.js';
import { command, socketAddress } from '../api.js';
import { cancelCountIn, countIn } from '../count-in.js';
import { sending } from '../drop.js';
import { remembered } from '../remembered.js';
import { cast, connection, news, openPanel, picking, reportTrouble, status, troubles } from '../state.js';
import { cameraRefusal, cameraState, cameraStream, chooseWebcam } from '../webcam/webcam.js';
import { sourceWording } from '../wording.js';
import { Notice } from './notice.js';
import { RobotNotice } from './robot-notice.js';
import { ShowNotices } from './show-notices.js';
import { VideoNotice } from './video-notice.js';
import { SlowTrackingNotice } from './webcam-settings.js';

const CONNECTION = {
  lost: 'The service is not answering. Reconnecting… If it has stopped, start it again.',
  refused: 'The service has a new access token. Open the address that it printed.',
};

/** The characters whose warnings a person has seen or waved away. */
const heeded = signal<readonly string[]>([]);
const welcomed = remembered('welcomed', false);

/** Points at the character's warnings, which are too long to lie over it. */
function Warning({ name }: { name: string }): JSX.Element {
  const heed = (): void => void (heeded.value = [...heeded.value, name]);
  return (
    <Notice actions={{ 'See it': () => (heed(), openPanel('mapping')) }} onClose={heed}>
      {name} opened with a warning
    </Notice>
  );
}

/** What a person should do next for the character to move, if anything. */
function Advice({
  now: { source, rate, playback, performers, show, take },
}: {
  now: StatusMessage;
}): JSX.Element | null {
  if (cameraState.value === 'starting')
    return (
      <Notice>
        {cameraStream.value ? 'Starting the tracker…' : 'Waiting for the camera. Allow it if the browser asks.'}
      </Notice>
    );
  const camera = source === 'webcam' ? cameraState.value : undefined;
  if (camera === 'unplugged' || (camera === 'off' && 'camera' in troubles.value)) return null;
  if (camera === 'off' && rate === 0)
    return <Notice actions={{ "Use this device's": chooseWebcam }}>No camera is on.</Notice>;
  if (source === 'demo' && show.items.length === 0 && take === undefined && !welcomed.value)
    return (
      <Notice onClose={() => (welcomed.value = true)}>
        This is a demo. Turn on the webcam, or drop a recording, a video or a character here.
      </Notice>
    );
  if (!playback && rate === 0 && source === 'ws')
    return (
      <Notice>
        Waiting for skeletons at <code>{socketAddress('ws/skeleton')}</code>
      </Notice>
    );
  const tracked = performers.filter(({ tracking }) => tracking === 'tracked');
  if (tracked.length === 0) {
    const lost = performers.some(({ tracking }) => tracking === 'lost');
    if (playback) return lost ? <Notice>Tracking was lost here.</Notice> : null;
    if (lost) return <Notice>The performer is lost. Step back into view.</Notice>;
    if (rate > 0 || camera) return <Notice>No one is in view. Stand where the camera sees you.</Notice>;
    return <Notice>Waiting for a performer from {sourceWording(source)}.</Notice>;
  }
  const next = tracked.find(({ calibration }) => calibration.state === 'waiting');
  if (next?.calibration.state !== 'waiting' || playback) return null;
  return (
    <Notice>
      {tracked.length > 1 ? `Performer ${next.id}: stand` : 'Stand'} still to calibrate{' '}
      <progress aria-label="Calibration" value={next.calibration.progress} />
    </Notice>
  );
}

function States({ now }: { now: StatusMessage }): JSX.Element {
  const about = cast.value?.about;
  const loading = sending.value ?? now.loading;
  return (
    <>
      {loading && <Notice>Loading {loading}…</Notice>}
      <Advice now={now} />
      <SlowTrackingNotice />
      <VideoNotice />
      {about && about.warnings.length > 0 && !heeded.value.includes(about.name) && <Warning name={about.name} />}
      <ShowNotices now={now} />
      {countIn.value && <Notice actions={{ Cancel: cancelCountIn }}>Get ready to teach {countIn.value.what}</Notice>}
      {picking.value && (
        <Notice actions={{ Cancel: () => (picking.value = undefined) }}>
          Click {picking.value.what} on the character
        </Notice>
      )}
      {now.manual && (
        <Notice actions={{ 'Follow the performer': () => command({ type: 'manual', values: null }) }}>
          Manual mode
        </Notice>
      )}
      {now.frozen && <Notice actions={{ Release: () => command({ type: 'freeze', on: false }) }}>Frozen</Notice>}
    </>
  );
}

export function Notices(): JSX.Element {
  const link = connection.value;
  const now = link === 'open' ? status.value : undefined;
  const latest = news.value;
  return (
    <div class="notices">
      {link === 'connecting' && <Notice>Connecting…</Notice>}
      {(link === 'lost' || link === 'refused') && <Notice isProblem>{CONNECTION[link]}</Notice>}
      {cameraState.value === 'unplugged' && (
        <Notice isProblem>
          The camera is unplugged. Plug it in again, or choose another in the Performer settings.
        </Notice>
      )}
      {cameraRefusal.value && <Notice isProblem>This page's camera is not used: {cameraRefusal.value}</Notice>}
      {now?.problems.map(({ topic, message }) => (
        <Notice key={topic} isProblem onClose={() => command({ type: 'dismiss', topic })}>
          {message}
        </Notice>
      ))}
      {Object.entries(troubles.value).map(([topic, message]) => (
        <Notice
          key={topic}
          isProblem
          actions={{ 'Try again': topic === 'camera' && chooseWebcam }}
          onClose={() => reportTrouble(topic, undefined)}
        >
          {message}
        </Notice>
      ))}
      {now?.control && <RobotNotice control={now.control} />}
      {now && <States now={now} />}
      {latest && (
        <div key={latest.at} class="notice news" role="status" onAnimationEnd={() => (news.value = undefined)}>
          {latest.label && <small>{latest.label}</small>}
          {latest.text}
        </div>
      )}
    </div>
  );
}
