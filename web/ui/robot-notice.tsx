import type { JSX } from 'preact';
import { LEAST_SCALE, type ControlStatus } from '../../src/protocol/status.js';
import { command, commandLatest } from '../api.js';
import { Notice } from './notice.js';
import { Slider } from './slider.js';

const WORDING: Record<ControlStatus['state'], string> = {
  off: 'The robot is off',
  stopping: 'The robot is stopping',
  waiting: 'The robot waits for a performer',
  ramping: "The robot moves to the performer's pose",
  following: 'The robot follows',
};

/** The switch and the speed of a real robot. */
export function RobotNotice({ control: { state, scale } }: { control: ControlStatus }): JSX.Element {
  const isOn = state !== 'off' && state !== 'stopping';
  // Stop never turns into Enable under the pointer, where a second click would start the robot again.
  const actions = {
    Enable: !isOn && (() => command({ type: 'control', on: true })),
    Stop: () => command({ type: 'control', on: false }),
  };
  return (
    <Notice actions={actions}>
      <span class="robot">
        {WORDING[state]}
        <Slider
          label="The robot's speed"
          value={scale}
          lower={LEAST_SCALE}
          upper={1}
          onInput={(value) => commandLatest('scale', { type: 'control', scale: value })}
        />
        {Math.round(scale * 100)}%
      </span>
    </Notice>
  );
}
