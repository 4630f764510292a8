// What a rule measures, in the words of the mapping file.
import type { JSX } from 'preact';
import { JOINT_NAMES } from '../../../src/body/joints.js';
import { AXES, type AngleRule, type RotationRule } from '../../../src/mapping/rules/schema.js';
import { spoken } from '../../wording.js';
import { Choice } from '../controls.js';

const AXIS_NAMES = Object.keys(AXES) as (keyof typeof AXES)[];
const SEGMENTS = ['world', ...JOINT_NAMES] as const;

/** A rule of each form, to start from. */
const FORMS = {
  'the bend at a joint': { angle: ['right_shoulder', 'right_elbow', 'right_wrist'], from: undefined },
  'a bone, from an axis': { angle: ['right_shoulder', 'right_elbow'], from: 'down' },
  'the angle between two bones': { angle: ['neck', 'pelvis', 'right_shoulder', 'right_wrist'], from: undefined },
} satisfies Record<string, Partial<AngleRule>>;
export const FIRST_MEASURE = FORMS['the bend at a joint'];

interface ListProps<Name> {
  word: string;
  of: string;
  names: readonly Name[];
  options: readonly Name[];
  onChange: (names: Name[]) => void;
}

function List<Name extends string>({ word, of, names, options, onChange }: ListProps<Name>): JSX.Element {
  return (
    <div class="fields" role="group" aria-label={word}>
      {names.map((name, index) => (
        <label key={index}>
          {index === 0 && word}
          <Choice
            label={`${word}${names.length > 1 ? ` ${index + 1}` : ''} of ${of}`}
            value={name}
            options={options}
            wording={(option) => spoken(option) || 'none'}
            onChange={(to) => onChange(names.with(index, to))}
          />
        </label>
      ))}
    </div>
  );
}

interface Props<Rule> {
  rule: Rule;
  of: string;
  onChange: (rule: Rule) => void;
}

export function AngleMeasure({ rule, of, onChange }: Props<AngleRule>): JSX.Element {
  const forms = Object.keys(FORMS) as (keyof typeof FORMS)[];
  const form = forms.filter((one) => FORMS[one].angle.length === rule.angle.length);
  // `in` names the frame of `from` and `about`, and is refused without them.
  const change = (changes: Partial<AngleRule>): void => {
    const changed = { ...rule, ...changes };
    onChange(changed.from || changed.about ? changed : { ...changed, in: undefined });
  };
  return (
    <>
      <List word="measure" of={of} names={form} options={forms} onChange={([to]) => change(FORMS[to])} />
      <List word="angle" of={of} names={rule.angle} options={JOINT_NAMES} onChange={(angle) => change({ angle })} />
      <div class="fields">
        {rule.from && (
          <List word="from" of={of} names={[rule.from]} options={AXIS_NAMES} onChange={([from]) => change({ from })} />
        )}
        <List
          word="about"
          of={of}
          names={[rule.about ?? '']}
          options={['', ...AXIS_NAMES]}
          onChange={([about]) => change({ about: about || undefined })}
        />
        {(rule.from ?? rule.about) && (
          <List
            word="in"
            of={of}
            names={[rule.in ?? (rule.from ? 'world' : rule.angle[0])]}
            options={SEGMENTS}
            onChange={([to]) => change({ in: to })}
          />
        )}
      </div>
    </>
  );
}

export function RotationMeasure({ rule, of, onChange }: Props<RotationRule>): JSX.Element {
  return (
    <>
      <List
        word="rotation"
        of={of}
        names={rule.rotation}
        options={SEGMENTS}
        onChange={(rotation) => onChange({ ...rule, rotation })}
      />
      <List
        word="axes"
        of={of}
        names={rule.axes}
        options={AXIS_NAMES}
        onChange={(axes) => onChange({ ...rule, axes })}
      />
    </>
  );
}
