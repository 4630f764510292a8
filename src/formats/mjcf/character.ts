import { parse } from 'node:path';
import type { Element } from '@xmldom/xmldom';
import { writeQuat, writeVec3 } from '../../math/flat.js';
import type { Character } from '../../rig/character.js';
import type { ByteSource } from '../bytes.js';
import { numbersIn } from '../mesh/builder.js';
import { robotCharacter } from '../urdf/character.js';
import { setAttributes } from '../urdf/elements.js';
import { Resources } from '../urdf/resources.js';
import { faultAt, renamed } from '../xml.js';
import { compile, type Model } from './model.js';
import { PreparedModel } from './prepare.js';
import { chooseRoots, UrdfWriter } from './to-urdf.js';

/** Of several keyframes, one so named is the rest pose. The others may be a squat or a fall. */
const REST_KEYFRAME = /^(home|stand(ing)?|rest|default|init(ial)?|neutral|ready)(_|$)/i;

/** The `qpos` of the keyframe in which the robot rests, or else the one in which the file draws it. */
function restingValues(keyframes: readonly Element[], { qpos0 }: Model): readonly number[] {
  const key = keyframes.find((one) => keyframes.length === 1 || REST_KEYFRAME.test(one.getAttribute('name') ?? ''));
  const values = numbersIn(key?.getAttribute('qpos'));
  // A scene's objects come after the robot, whose own keyframes leave them out.
  return values.every(Number.isFinite) ? qpos0.map((drawn, at) => values[at] ?? drawn) : qpos0;
}

/** Reads a MuJoCo model's robot, as a URDF that is made from it. Files are looked for as a URDF's are. */
export async function readMjcfCharacter(source: ByteSource, path: string, isDropped = false): Promise<Character> {
  const [file, warnings] = [source.name, [] as string[]];
  const resources = new Resources(path, isDropped);
  const prepared = new PreparedModel(resources, (message) => warnings.push(message));
  const { top } = await prepared.add(source, resources.folder);
  prepared.refuseTooLarge(top);
  const model = await compile(prepared.models, file);
  const roots = chooseRoots(model);
  if (roots.length === 0)
    throw faultAt(top, 'the model has no <body>', 'If this file is included by another, name that one.');

  const robot = setAttributes(renamed(top, 'robot'), { name: top.getAttribute('model') || parse(file).name });
  const writer = new UrdfWriter(robot, model);
  const root = writer.write(roots, prepared);
  const addresses = writer.addresses();
  const leftOut = model.jnt.filter(
    (joint) => !roots.includes(model.body[model.body[joint.number('bodyid')].number('rootid')]),
  );
  if (leftOut.length > 0) {
    const names = roots.map(({ name }) => `"${name}"`).join(' and ');
    warnings.push(`${file}: the robot is taken to be ${names}, and other bodies that move are left out as its scene.`);
  }

  const character = await robotCharacter(robot, resources, { file, format: 'MJCF', warnings });
  const { rig } = character;
  // A free body's place is the Pose's root, as it is the start of `qpos`. A fixed one stays as it is mounted.
  if (root?.number('jntnum') === 0) {
    writeVec3(rig.restTranslations, 0, root.vector('pos'));
    writeQuat(rig.restRotations, 0, root.rotation('quat'));
  }
  const values = restingValues(prepared.keyframes, model);
  const joints = rig.joints.map((joint) => {
    const rest = values[addresses.get(joint.name) ?? -1];
    return rest ? { ...joint, rest } : joint;
  });
  const addedNodes = [...(rig.addedNodes ?? []), ...writer.addedLinks.map((name) => rig.names.indexOf(name))];
  return { ...character, rig: { ...rig, joints, addedNodes } };
}
