import type { ComponentChildren, JSX } from 'preact';
import { Icon, type IconName } from './icon.js';

interface ButtonProps {
  label: string;
  icon: IconName;
  /** Shows the label beside the icon, where there is room. */
  worded?: boolean;
  pressed?: boolean;
  shortcut?: string;
  onClick: () => void;
}

export function IconButton({ label, icon, worded, pressed, shortcut, onClick }: ButtonProps): JSX.Element {
  return (
    <button
      type="button"
      aria-label={label}
      aria-pressed={pressed}
      title={shortcut ? `${label} (${shortcut})` : label}
      onClick={onClick}
    >
      <Icon name={icon} />
      {worded && <span class="word">{label}</span>}
    </button>
  );
}

/** A name from a file, which may break after its separators, since long names tend to differ at the end. */
export function Name({ children }: { children: string }): JSX.Element {
  return <span class="name">{children.split(/(?<=[_:/])/).flatMap((part) => [part, <wbr />])}</span>;
}

interface SwitchProps {
  on: boolean;
  onChange: (on: boolean) => void;
  hint?: string;
  children: ComponentChildren;
}

export function Switch({ on, onChange, hint, children }: SwitchProps): JSX.Element {
  return (
    <label class="switch">
      <span>
        {children}
        {hint && <small>{hint}</small>}
      </span>
      <input type="checkbox" checked={on} onChange={(event) => onChange(event.currentTarget.checked)} />
    </label>
  );
}

interface ChoiceProps<Option> {
  label: string;
  value: Option;
  options: readonly Option[];
  wording?: (option: Option) => string;
  onChange: (option: Option) => void;
}

export function Choice<Option extends string>({
  label,
  value,
  options,
  wording = (option) => option,
  onChange,
}: ChoiceProps<Option>): JSX.Element {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(options[event.currentTarget.selectedIndex])}>
      {options.map((option) => (
        <option key={option} value={option}>
          {wording(option)}
        </option>
      ))}
    </select>
  );
}
