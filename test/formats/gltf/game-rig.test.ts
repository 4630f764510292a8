import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { vec3 } from 'gl-matrix';
import { expect, test } from 'vitest';
import { openGlbWriter } from '../../../src/formats/gltf/glb-writer.js';
import { openCharacter } from '../../../src/formats/open-character.js';
import { complainAbout } from '../../../src/mapping/complain.js';
import { planMapping } from '../../../src/mapping/plan.js';
import { findHumanoid } from '../../../src/recognise/humanoid/humanoid.js';
import type { Character } from '../../../src/rig/character.js';
import { createPose } from '../../../src/rig/pose.js';
import { scratchFolder } from '../../support/command.js';
import { readGlb, validatorErrors, writeMotion } from '../../support/gltf.js';
import { needShared } from '../../support/needs.js';
import { rigOf, worldOf } from '../../support/rigs.js';
import { AvatarMaker } from '../usd/avatars.js';

/** An avatar from `rigOf`'s notation. Each bone has flesh as far as `reach`, but those that `controls` matches. */
async function avatarOf(text: string, controls = /^$/, reach = (_name: string) => [0.05, 0, 0]) {
  const rig = rigOf(['L', 'R'], text);
  const [maker, nodes, { positions }] = [new AvatarMaker(), [], worldOf(rig)];
  const yUp = ([x, y, z]: Iterable<number>): [number, number, number] => [y, z, x];
  const top = maker.node('Armature');
  rig.names.forEach((name, node) =>
    nodes.push(maker.node(name, nodes[rig.parents[node]] ?? top, yUp(rig.restTranslations.subarray(3 * node)))),
  );
  const pieces = rig.names.flatMap((name, node) => {
    const corners = [[0, 0, 0.01], [0, 0, -0.01], reach(name)].map((offset) =>
      yUp(vec3.add([], positions[node], offset)),
    );
    return controls.test(name) ? [] : [{ points: corners, triangles: [0, 1, 2], weights: { [node]: 1 } }];
  });
  maker.mesh(maker.node('skin'), pieces, maker.skin(nodes));
  return readGlb(readFileSync(await maker.save(join(scratchFolder(), 'a.glb'))));
}

function limbsOf({ rig, declaredBones }: Character) {
  const { arm, leg } = findHumanoid(rig, declaredBones)!.limbs;
  return [...arm[0], ...leg[0]].map((node) => rig.names[node]).join(' ');
}

const TRUNK = '> root 0 0 0 > hips 0 0 .9 > chest 0 0 .3 > head 0 0 .3';
const ARM = 'chest > arm.% 0 .2 .2 > forearm.% 0 .3 0';
const LEG = 'hips > thigh.% 0 .1 0 > shin.% 0 0 -.4';
const FOOT = `${LEG} > foot.% 0 0 -.4`;

test('of three copies of a limb, the one with the flesh is driven', async () => {
  const copy = (kind: string) => `chest > arm_${kind}.% 0 .2 .2 > forearm_${kind}.% 0 .3 0 > hand_${kind}.% 0 .3 0`;
  const avatar = await avatarOf([TRUNK, copy('fk'), copy('ik'), copy('skin'), FOOT].join('\n'), /_[fi]k|root/);
  expect(limbsOf(avatar)).toBe('arm_skin.L forearm_skin.L hand_skin.L thigh.L shin.L foot.L');
  expect(avatar.warnings).toEqual([]);
});

test('a foot under an IK bone joins its leg', async () => {
  const foot = 'root > foot_ik.% 0 .1 .1 > foot.% 0 0 0';
  const avatar = await avatarOf([TRUNK, `${ARM} > hand.% 0 .3 0`, LEG, foot].join('\n'), /_ik|root/);
  expect(limbsOf(avatar)).toBe('arm.L forearm.L hand.L thigh.L shin.L foot.L');
});

test('an arm with no hand bone gets one within its flesh, with a warning', async () => {
  const reach = (name: string) => (name.startsWith('forearm') ? [0, name.endsWith('L') ? 0.4 : -0.4, 0] : [0.05, 0, 0]);
  const avatar = await avatarOf([TRUNK, ARM, FOOT].join('\n'), /root/, reach);
  expect(worldOf(avatar.rig).positions[avatar.rig.names.indexOf('leftHand')][1]).toBeCloseTo(0.8);
  expect(avatar.warnings).toEqual([expect.stringMatching(/no bones for leftHand, rightHand/)]);
});

test('one bone for the whole trunk gets hips', async () => {
  const body = `> chest 0 0 1.2 > head 0 0 .3\n${ARM} > hand.% 0 .3 0\nchest > thigh.% 0 .1 -.3 > shin.% 0 0 -.4 > foot.% 0 0 -.4`;
  const { rig, declaredBones } = await avatarOf(body);
  expect(worldOf(rig).positions[findHumanoid(rig, declaredBones)!.hips][2]).toBeCloseTo(0.9);
});

test('names that have the sides wrong give way to the feet', async () => {
  const mirrored = [TRUNK, `${ARM} > hand.% 0 .3 0`, FOOT].join('\n').replace(/(% 0 )\./g, '$1-.');
  expect(limbsOf(await avatarOf(mirrored, /root/, () => [0.2, 0, 0]))).toMatch(/^arm.R .* foot.R$/);
});

test('a dinosaur walks on two legs, with its feet, and is not driven by its controls', async () => {
  const dinosaur = await avatarOf(
    `> root 0 0 0 > hips 0 0 1 > spine .4 0 .05 > neck .4 0 .2 > head .2 0 .1
    hips > tail1 -.3 0 0 > tail2 -.4 0 0 > tail3 -.4 0 0
    spine > arm.% .1 .2 0 > forearm.% .05 0 -.2 > hand.% .15 0 -.05
    hips > thigh.% 0 .2 0 > shin.% .2 0 -.45 > shin_end.% -.2 0 -.45
    root > paw.% 0 .2 .1
    root > pole.% 1.5 .2 .5`,
    /root|pole|_end/,
  );
  const { chains, section } = planMapping(dinosaur, { version: 1 }, complainAbout('dinosaur')).solver!;
  const legs = chains.filter(({ label }) => label.endsWith('leg'));
  expect([section.base, ...legs.map(({ follows, joints }) => `${follows} ${joints.at(-1)}`)]).toEqual([
    'free',
    'left_leg paw.L',
    'right_leg paw.R',
  ]);
  expect(chains.flatMap(({ joints }) => joints).join()).not.toMatch(/pole/);
  expect(dinosaur.warnings).toEqual([]);
});

test('a model with no rig, and a body that is not taken for one, say so', async () => {
  const maker = new AvatarMaker();
  maker.mesh(maker.node('statue'), [
    {
      points: [
        [0, 0, 0],
        [1, 0, 0],
        [0, 1, 0],
      ],
      triangles: [0, 1, 2],
    },
  ]);
  const statue = await openCharacter(await maker.save(join(scratchFolder(), 'statue.glb')));
  expect(statue.warnings).toEqual([expect.stringMatching(/statue.glb: it has no skeleton/)]);
  const floating = await avatarOf('> body 0 0 1\nbody > hand.% 0 .5 0\nbody > foot.% 0 .1 -.9');
  expect(floating.warnings).toEqual([expect.stringMatching(/arms and legs by name, but is not taken for a humanoid/)]);
});

test.for([
  ['gdq_gobot.glb', 'UpperArm.L LowerArm.L leftHand UpperLeg.L LowerLeg.L Foot.L'],
  ['kenney_character.glb', 'arm-left leftLowerArm leftHand leg-left leftLowerLeg leftFoot'],
])('%s is a biped, and still the same one once it is exported', async ([name, limbs], context) => {
  const character = await openCharacter(needShared(context, `samples/characters/${name}`));
  expect(limbsOf(character)).toBe(limbs);
  const exported = await writeMotion(openGlbWriter, character, [createPose(character.rig)]);
  expect(await validatorErrors(exported)).toEqual([]);
  expect((await readGlb(exported)).rig.names).toEqual(character.rig.names);
});
