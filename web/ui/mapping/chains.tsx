import type { JSX } from 'preact';
import type { ChainEntry } from '../../../src/mapping/solver/section.js';
import type { CharacterMessage } from '../../../src/protocol/character.js';
import { changeMapping, command } from '../../api.js';
import { spoken } from '../../wording.js';
import { Choice, Fold, Name, NumberField } from '../controls.js';

export function Chains({ about: { chains, mapping } }: { about: CharacterMessage }): JSX.Element {
  const entries = mapping.solver?.chains ?? [];
  const change = (id: string, changes: Partial<ChainEntry>): Promise<boolean> =>
    changeMapping({
      solver: {
        ...mapping.solver,
        chains: entries.map((one) => (String(one.chain) === id ? { ...one, ...changes } : one)),
      },
    });
  return (
    <Fold title="What each limb follows" open>
      {chains.map(({ id, label, joints, follows, style, options }) => (
        <div key={id} class="chain">
          <div class="row" title={joints.join(', ')}>
            <span>
              {label}
              <small>
                {joints.length > 1 && `${joints.length} joints from `}
                <Name>{id}</Name>
              </small>
            </span>
            <Choice
              label={`What the ${label} follows`}
              value={follows}
              options={options}
              wording={(name) => (name === 'none' ? 'nothing' : spoken(name))}
              onChange={(to) => command({ type: 'assign', chain: id, follows: to })}
            />
          </div>
          {follows !== 'none' && (
            <div class="fields">
              <label title="copy points as the performer does. relative moves from the character's rest, and takes a gain.">
                style
                <Choice
                  label={`Style of the ${label}`}
                  value={style}
                  options={['copy', 'relative']}
                  onChange={(to) => void change(id, { style: to })}
                />
              </label>
              {style === 'relative' && (
                <NumberField
                  word="gain"
                  label={`Gain of the ${label}`}
                  value={entries.find(({ chain }) => String(chain) === id)?.gain ?? 1}
                  onChange={(gain) => change(id, { gain })}
                />
              )}
            </div>
          )}
        </div>
      ))}
    </Fold>
  );
}
