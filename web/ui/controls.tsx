import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Icon, type IconName } from './icon.js';

interface ButtonProps {
  label: string;
  icon: IconName;
  /** Shows the label beside the icon, where there is room. */
  worded?: boolean;
  pressed?: boolean;
  disabled?: boolean;
  shortcut?: string;
  onClick: () => void;
}

export function IconButton({ label, icon, worded, pressed, disabled, shortcut, onClick }: ButtonProps): JSX.Element {
  return (
    <button
      type="button"
      aria-label={label}
      aria-pressed={pressed}
      aria-disabled={disabled}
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
  const choose = ({ currentTarget: select }: { currentTarget: HTMLSelectElement }): void => {
    const option = options[select.selectedIndex];
    // It shows what is so, and a choice may yet be refused.
    select.value = value;
    onChange(option);
  };
  return (
    <select aria-label={label} value={value} onChange={choose}>
      {options.map((option) => (
        <option key={option} value={option}>
          {wording(option)}
        </option>
      ))}
    </select>
  );
}

interface NumberProps {
  /** Shown above it. `label` says more, for those who do not see where it stands. */
  word: string;
  label: string;
  value: number;
  step?: number;
  /** It gets nothing when the field is emptied, and says whether the value was taken. */
  onChange: (value: number | undefined) => Promise<boolean>;
}

export function NumberField({ word, label, value, step = 0.1, onChange }: NumberProps): JSX.Element {
  const [typed, setTyped] = useState<string>();
  const commit = ({ currentTarget: { valueAsNumber } }: { currentTarget: HTMLInputElement }): void =>
    void onChange(Number.isNaN(valueAsNumber) ? undefined : valueAsNumber).then(() => setTyped(undefined));
  return (
    <label>
      {word}
      <input
        type="number"
        aria-label={label}
        step={step}
        value={typed ?? Number(value.toFixed(step < 1 ? 3 : 1))}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onChange={commit}
      />
    </label>
  );
}

/** A section that folds away. What it holds is made only while it is open. */
export function Fold({
  title,
  open = false,
  children,
}: {
  title: string;
  open?: boolean;
  children: ComponentChildren;
}): JSX.Element {
  const [isOpen, setOpen] = useState(open);
  return (
    <details class="fold" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{title}</summary>
      {isOpen && children}
    </details>
  );
}
