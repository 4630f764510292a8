import type { JSX } from 'preact';
import type { RulesSection } from '../../../src/mapping/rules/schema.js';
import { DEGREE } from '../../../src/math/scalars.js';
import type { Control } from '../../../src/rig/controls.js';
import { changeMapping } from '../../api.js';
import { highlighted, type ShownCharacter } from '../../state.js';
import { Choice, Fold, NumberField, Switch } from '../controls.js';
import { AngleMeasure, FIRST_MEASURE, RotationMeasure } from './rule-measure.js';

type Rule = RulesSection[number];

/** How a measure reaches one joint, in radians or metres. */
interface Output {
  scale?: number;
  offset?: number;
  range?: number[];
}

const jointsOf = (rule: Rule): (string | undefined)[] =>
  ('angle' in rule ? [rule.joint] : rule.joints).map((name) => name?.toString());

function outputOf(rule: Rule, index: number): Output {
  if ('angle' in rule) return rule;
  const own = (value: number | number[] | undefined): number | undefined =>
    Array.isArray(value) ? value[index] : value;
  return { scale: own(rule.scale), offset: own(rule.offset), range: rule.range?.[index] ?? undefined };
}

function withOutput(rule: Rule, index: number, changes: Output): Rule {
  if ('angle' in rule) return { ...rule, ...changes };
  const all = [0, 1, 2].map((at) => ({ ...outputOf(rule, at), ...(at === index && changes) }));
  return {
    ...rule,
    ...('scale' in changes && { scale: all.map(({ scale }) => scale ?? 1) }),
    ...('offset' in changes && { offset: all.map(({ offset }) => offset ?? 0) }),
    ...('range' in changes && { range: all.map(({ range }) => range ?? null) }),
  };
}

interface OutputProps {
  control: Control;
  output: Output;
  onChange: (changes: Output) => Promise<boolean>;
}

function OutputFields({ control: { name, unit, lower, upper }, output, onChange }: OutputProps): JSX.Element {
  const [size, sign] = unit === 'm' ? [0.01, 'cm'] : [DEGREE, '°'];
  const limits = Number.isFinite(lower) ? [lower, upper] : [-Math.PI, Math.PI];
  const range = output.range ?? limits;
  const inFile = (shown: number): number => Number((shown * size).toFixed(5));
  return (
    <div class="fields">
      <NumberField
        word="scale"
        label={`Scale of ${name}`}
        value={output.scale ?? 1}
        onChange={(scale) => onChange({ scale })}
      />
      <NumberField
        word={`offset, ${sign}`}
        label={`Offset of ${name}`}
        value={(output.offset ?? 0) / size}
        step={1}
        onChange={(to) => onChange({ offset: inFile(to ?? 0) })}
      />
      {['Lowest', 'Highest'].map((word, end) => (
        <NumberField
          key={word}
          word={end === 0 ? `range, ${sign}` : 'to'}
          label={`${word} value of ${name}`}
          value={range[end] / size}
          step={1}
          onChange={(to) => onChange({ range: range.with(end, to === undefined ? limits[end] : inFile(to)) })}
        />
      ))}
    </div>
  );
}

/** Rules act over whatever else drives a joint, so any robot can have them. */
export function Rules({ cast: { about, rig, controls } }: { cast: ShownCharacter }): JSX.Element {
  const rules = about.mapping.rules ?? [];
  const driven = rules.flatMap(jointsOf);
  const free = rig.joints.flatMap(({ name, mimic }) => (mimic || driven.includes(name) ? [] : name));
  const editor = (rule: Rule, index: number): JSX.Element => {
    const joints = jointsOf(rule);
    const of = joints.filter(Boolean).join(', ');
    const change = (to: Rule): Promise<boolean> => changeMapping({ rules: rules.with(index, to) });
    return (
      <div
        key={of}
        class="rule"
        onPointerEnter={() => (highlighted.value = 'angle' in rule ? rule.angle : rule.rotation)}
        onPointerLeave={() => (highlighted.value = [])}
      >
        <Fold title={of}>
          {'angle' in rule ? (
            <AngleMeasure rule={rule} of={of} onChange={(to) => void change(to)} />
          ) : (
            <RotationMeasure rule={rule} of={of} onChange={(to) => void change(to)} />
          )}
          {joints.map((name, at) => {
            const control = controls.find((one) => one.name === name);
            return (
              control && [
                joints.length > 1 && <code>{name}</code>,
                <OutputFields
                  control={control}
                  output={outputOf(rule, at)}
                  onChange={(to) => change(withOutput(rule, at, to))}
                />,
              ]
            );
          })}
          <Switch
            on={rule.relative ?? false}
            hint="Measures from your neutral pose."
            onChange={(relative) => void change({ ...rule, relative })}
          >
            relative
          </Switch>
          <button type="button" onClick={() => void changeMapping({ rules: rules.toSpliced(index, 1) })}>
            Remove the rule
          </button>
        </Fold>
      </div>
    );
  };
  return (
    <Fold title="Rules" open={rules.length > 0}>
      {rules.map(editor)}
      {free.length > 0 && (
        <Choice
          label="Add a rule"
          value=""
          options={['', ...free]}
          wording={(name) => name || 'Add a rule for a joint…'}
          onChange={(joint) => void changeMapping({ rules: [...rules, { joint, ...FIRST_MEASURE, relative: true }] })}
        />
      )}
    </Fold>
  );
}
