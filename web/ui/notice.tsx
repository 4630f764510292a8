import type { ComponentChildren, JSX } from 'preact';
import { IconButton } from './controls.js';

interface Props {
  children: ComponentChildren;
  isProblem?: boolean;
  /** Buttons, by their labels. */
  actions?: Readonly<Record<string, (() => void) | undefined | false>>;
  onClose?: () => void;
}

/** A line over the character. */
export function Notice({ children, isProblem, actions = {}, onClose }: Props): JSX.Element {
  return (
    <div class={isProblem ? 'notice problem' : 'notice'} role={isProblem ? 'alert' : 'status'}>
      <span>{children}</span>
      {Object.entries(actions).map(
        ([label, act]) =>
          act && (
            <button key={label} type="button" onClick={act}>
              {label}
            </button>
          ),
      )}
      {onClose && <IconButton label="Dismiss" icon="close" onClick={onClose} />}
    </div>
  );
}
