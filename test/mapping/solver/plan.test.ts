import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { AT_EASE, poseFigure } from '../../../src/body/figure.js';
import { openCharacter } from '../../../src/formats/open-character.js';
import { cheapestAssignment, totalCost, type CostTable } from '../../../src/mapping/solver/assign/search.js';
import { planSolver } from '../../../src/mapping/solver/plan.js';
import { DRIVERS, reassign } from '../../../src/mapping/solver/section.js';
import { driversOf, plan, refuse, sample, turn } from './perform.js';
import * as robots from './robots.js';

const { load } = robots;
const ARMS = { left_shoulder_pitch_joint: 'left_arm', right_shoulder_pitch_joint: 'right_arm', neck_joint: 'head' };
const HUMANOID = {
  ...ARMS,
  left_hip_yaw_joint: 'left_leg',
  right_hip_yaw_joint: 'right_leg',
  waist_yaw_joint: 'trunk',
};
const QUADRUPED = {
  front_left_hip_joint: 'left_arm',
  front_right_hip_joint: 'right_arm',
  hind_left_hip_joint: 'left_leg',
  hind_right_hip_joint: 'right_leg',
};

function exhaustiveCost(costs: CostTable, chosen: number[] = []): number {
  if (chosen.length === costs.pairs.length) return totalCost(costs, chosen);
  return Math.min(...DRIVERS.map((_, driver) => exhaustiveCost(costs, [...chosen, driver])));
}

describe('with no mapping', () => {
  test.for([
    ['humanoid', 'free', HUMANOID],
    ['chestRooted', 'free', HUMANOID],
    ['bust', 'fixed', ARMS],
    ['wheeledTorso', 'wheeled', { ...ARMS, lift_joint: 'trunk' }],
    ['chestOnWheels', 'wheeled', { ...ARMS, waist_yaw_joint: 'trunk' }],
    ['quadruped', 'free', QUADRUPED],
    ['manipulator', 'fixed', { pan_joint: 'right_arm' }],
    ['snake', 'fixed', { part0_joint: 'right_arm' }],
  ] as const)('a %s has a %s base, and each chain the part that suits it', async ([name, base, drivers]) => {
    const character = await load(robots[name]());
    expect(plan(character).section.base).toBe(base);
    expect(driversOf(character)).toEqual(drivers);
  });

  test.for([
    ['a long hand', [0, 0.02, 0.1, 0.08, 0.1, 0.04, 0.04, 0.2]],
    ['a first joint deep in the chest', [0, 0.25, 0, 0.3, 0.22]],
  ] as const)('an arm with %s folds at its elbow', async ([, gaps]) => {
    const axes = [robots.X, robots.Z, robots.X, robots.Y, robots.X, robots.Y, robots.Z].slice(0, gaps.length - 1);
    const parts = gaps.map((gap, index) => ({
      name: `part${index}`,
      at: [gap, 0, 0],
      axis: axes[index],
      range: [-2, 2],
    }));
    const [arm] = plan(await load(robots.robot('', robots.chain('base', parts)))).anatomy.limbs;
    expect(arm.elbow?.axis).toBe(arm.axes[3]);
  });

  test('six legs share drivers, each on its own side', async () => {
    const { chains, anatomy } = plan(await load(robots.hexapod()));
    expect(anatomy.limbs.filter((limb) => limb.isLeg)).toHaveLength(6);
    for (const { id, follows } of chains) expect(follows).toMatch(id.includes('left') ? /^left_/ : /^right_/);
    expect(new Set(chains.map(({ follows }) => follows)).size).toBe(4);
  });

  test('a quadruped with an arm on its back stands on four legs, and the arm moves', async () => {
    const { anatomy, chains } = plan(await load(robots.quadrupedWithArm()));
    expect(anatomy.limbs.map((limb) => limb.isLeg)).toEqual([true, true, true, true, false]);
    expect(chains.map(({ follows }) => follows)).not.toContain('none');
  });

  test.for(['0 0 1.5708', '0 0 3.1416', '0 0 -0.6', '1.5708 0 0', '0 1.5708 0', '3.1416 0 0', '0.7 -1.1 2'])(
    'a humanoid and a quadruped, renamed and turned by %s, keep their assignments',
    async (rpy) => {
      for (const [xml, expected] of [
        [robots.humanoid(), HUMANOID],
        [robots.quadruped(), QUADRUPED],
      ] as const) {
        const { xml: changed, names } = robots.renamed(robots.turned(xml, 'base', rpy));
        const drivers = Object.entries(driversOf(await load(changed)));
        expect(Object.fromEntries(drivers.map(([id, part]) => [names.get(id), part]))).toEqual(expected);
      }
    },
  );

  test('names that lie about the sides do not mislead it', async () => {
    const swapped = robots.humanoid().replace(/left|right/g, (side) => (side === 'left' ? 'right' : 'left'));
    expect(driversOf(await load(swapped)).right_shoulder_pitch_joint).toBe('left_arm');
  });

  test('one arm follows whichever arm the given motion moves', async () => {
    const waving = sample(0.7, (time) => poseFigure({ ...AT_EASE, left_shoulder: turn([1, 0, 0], 3 * time - 1.3) }));
    expect(planSolver(await load(robots.manipulator()), {}, refuse, waving).chains[0].follows).toBe('left_arm');
  });

  test('a plan is plain data', async () => {
    const solver = plan(await load(robots.humanoid()));
    expect(structuredClone(solver)).toStrictEqual(solver);
  });
});

describe('the optimiser', () => {
  test('does at least as well on the stand as the hand-written assignment', async () => {
    const stand = await openCharacter('stand');
    const handWritten = plan(stand, {
      chains: [
        { chain: 'front_hip_lift', follows: 'right_arm' },
        { chain: 'left_hip', follows: 'left_leg' },
        { chain: 'right_hip', follows: 'right_leg' },
        { chain: 'mast_lean', follows: 'trunk' },
        { chain: 'desk_tilt', follows: 'left_arm' },
      ],
    });
    expect(plan(stand).cost).toBeLessThanOrEqual(handWritten.cost);
  });

  test('equals exhaustive search on small characters', async () => {
    const xmls = [robots.quadruped(), robots.wheeledTorso(), robots.manipulator()];
    for (const character of await Promise.all([openCharacter('stand'), openCharacter('cylinder'), ...xmls.map(load)])) {
      const { cost, costs } = plan(character);
      expect(cost).toBeCloseTo(exhaustiveCost(costs), 8);
    }
  });

  test('equals exhaustive search on any table of costs', () => {
    const cost = fc.integer({ min: 0, max: 300 }).map((value) => value / 100);
    const row = (length: number) => fc.array(cost, { minLength: length, maxLength: length });
    const table = fc.record({ pairs: fc.array(row(7), { maxLength: 4 }), unused: row(6), shared: cost });
    fc.assert(
      fc.property(table, (costs) => {
        expect(totalCost(costs, cheapestAssignment(costs))).toBeCloseTo(exhaustiveCost(costs), 8);
      }),
      { numRuns: 50 },
    );
  });
});

describe('a section', () => {
  test('reassign changes one chain, and leaves the others and the old section as they were', async () => {
    const character = await load(robots.quadruped());
    const { section } = plan(character);
    const before = structuredClone(section);
    const { chains } = plan(character, reassign(section, 'hind_left_hip_joint', 'head'));
    expect(chains.map(({ follows }) => follows)).toEqual(['left_arm', 'right_arm', 'head', 'right_leg']);
    expect(chains[2]).toMatchObject({
      label: 'hind left leg',
      joints: ['hip', 'thigh', 'calf'].map((name) => `hind_left_${name}_joint`),
    });
    expect(chains[2].options[0]).toBe('left_leg');
    expect(section).toEqual(before);
  });

  test('"forward" turns the character round', async () => {
    const { chains } = plan(await load(robots.quadruped()), { forward: '-x' });
    expect(chains.find(({ id }) => id === 'hind_right_hip_joint')?.follows).toBe('left_arm');
  });

  const pan = { chain: 'pan_joint', follows: 'head' } as const;
  test.for([
    [{ chains: [{ ...pan, chain: 'pan_jiont' }] }, /chains.0.chain: no chain.*Did you mean "pan_joint"/],
    [{ chains: [pan, pan] }, /chains.1.chain: .*listed twice/],
    [{ chains: [{ ...pan, style: 'copy' }] }, /chains.0.style: .*not built to copy the head/],
    [{ chains: [{ ...pan, follows: 'left_arm', style: 'copy', gain: 2 }] }, /chains.0.gain: .*no effect/],
    [{ base: 'free' }, /base: .*no legs/],
    [{ up: '+x', forward: '-x' }, /forward: .*one axis/],
    [{ rest: { elbow: 1 } }, /rest.elbow: .*no joint "elbow"/],
    [{ rest: { elbow_joint: 9 } }, /rest.elbow_joint: .*Give a value from/],
  ] as const)('%j is refused, with its place', async ([section, message]) => {
    const character = await load(robots.manipulator());
    expect(() => plan(character, structuredClone(section) as never)).toThrow(message);
  });

  test('a character with nothing that moves, or with too much, is refused', async () => {
    const [rigid, long] = await Promise.all([robots.robot(''), robots.snake(3000)].map(load));
    expect(() => plan(rigid)).toThrow(/nothing that can move/);
    expect(() => plan(long)).toThrow(/3000 degrees of freedom/);
  });
});
