import { expect, test } from 'vitest';
import { demoBody } from '../../../src/body/demo.js';
import { memorySource } from '../../../src/formats/bytes.js';
import { mappingToYaml } from '../../../src/formats/mapping/write.js';
import { openCharacter } from '../../../src/formats/open-character.js';
import { readSettings } from '../../../src/formats/settings-file.js';
import { planMapping, type Plan } from '../../../src/mapping/plan.js';
import { mappingSchema } from '../../../src/mapping/schema.js';
import type { Character } from '../../../src/rig/character.js';
import { loadCast } from '../../../src/stage/cast.js';
import { animatorOf } from '../../support/animating.js';
import { refuse } from '../../mapping/solver/perform.js';
import { hexapod, humanoid, load, quadruped } from '../../mapping/solver/robots.js';

async function reread(character: Character, plan: Plan) {
  const source = memorySource('test.yaml', mappingToYaml(plan, character.rig.names));
  const { value, complain } = await readSettings(source, mappingSchema, 'a mapping');
  return planMapping(character, value, complain);
}

function lastPose(character: Character, plan: Plan) {
  const animate = animatorOf(character, plan);
  return Array.from({ length: 40 }, (_, frame) => animate(demoBody(7.5 + frame / 30))).at(-1);
}

test('a written mapping gives exactly the motion that no mapping gives', async () => {
  const builtIn = ['stand', 'cylinder', 'mannequin'].map((name) => openCharacter(name));
  for (const character of await Promise.all([...builtIn, load(humanoid()), load(hexapod())])) {
    const plan = planMapping(character, { version: 1 }, refuse);
    expect(lastPose(character, await reread(character, plan))).toEqual(lastPose(character, plan));
  }
});

test('rules and a root survive being written', async () => {
  const { character, plan } = await loadCast({ character: 'stand' });
  expect((await reread(character, plan)).mapping).toEqual(plan.mapping);
});

test('names that mean something in YAML stay names', async () => {
  const xml = quadruped()
    .replace('front_left_hip_joint', '007')
    .replace('front_right_hip_joint', 'a, b: {c} #d')
    .replace('hind_left_hip_joint', 'null')
    .replace('hind_left_calf_joint', 'x&#10;root: {}');
  const character = await load(xml);
  const plan = planMapping(
    character,
    { version: 1, solver: { chains: [{ chain: '007', follows: 'head', gain: 0.5 }] } },
    refuse,
  );
  expect((await reread(character, plan)).mapping).toEqual(plan.mapping);
});
