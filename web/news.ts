import type { StatusMessage } from '../src/protocol/status.js';

/** What has just happened that a performer, away from the screen, could not otherwise tell. */
export function newsBetween(before: StatusMessage, now: StatusMessage): string | undefined {
  const taught = now.gestures.known.find(
    ({ name, examples }) => examples > (before.gestures.known.find((known) => known.name === name)?.examples ?? 0),
  );
  if (taught)
    return taught.examples === 1 ? `Learnt ${taught.name}` : `Learnt example ${taught.examples} of ${taught.name}`;
  if ((now.gestures.ignored ?? 0) > (before.gestures.ignored ?? 0)) return 'Learnt to ignore that';
  if (now.mirror !== before.mirror) return now.mirror ? 'Mirror on' : 'Mirror off';
  const calibrated = now.performers.some(
    ({ calibration }, slot) =>
      calibration.state === 'done' && before.performers.at(slot)?.calibration.state === 'waiting',
  );
  return calibrated && !now.playback ? 'Calibrated' : undefined;
}
