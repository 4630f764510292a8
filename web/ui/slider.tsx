import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';

/** For this many milliseconds after a person moves it, a slider shows their value and not the service's older one. */
const HELD = 600;

interface Props {
  label: string;
  value: number;
  lower: number;
  upper: number;
  onInput: (value: number) => void;
}

export function Slider({ label, value, lower, upper, onInput }: Props): JSX.Element {
  const held = useRef({ value, until: 0 });
  const move = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    held.current = { value: currentTarget.valueAsNumber, until: performance.now() + HELD };
    onInput(currentTarget.valueAsNumber);
  };
  const shown = performance.now() < held.current.until ? held.current.value : value;
  return <input type="range" aria-label={label} min={lower} max={upper} step="any" value={shown} onInput={move} />;
}
