// Trainers find joints and bodies by their place in a row, and each simulator has an order of its own.
import { InputError, suggestName } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import { baseOf } from '../../pipeline/replay.js';
import type { Character } from '../../rig/character.js';
import type { ByteSource } from '../bytes.js';
import { firstOf, readNumpy } from '../numpy/read.js';
import { recogniseFile } from '../table-of-formats.js';
import { readText } from '../text.js';

/** Indices of a Rig's joints, and of its nodes. */
export interface Order {
  readonly joints: readonly number[];
  readonly bodies: readonly number[];
}

interface Names {
  readonly joints: readonly string[];
  readonly bodies: readonly string[];
}

/** From the base on: a link that stands for the world is no body. */
export function ownOrder({ rig, bones }: Character): Order {
  const links = [...rig.names.keys()]
    .slice(baseOf(rig))
    .filter((node) => !rig.addedNodes?.includes(node) && rig.names[node] !== 'world');
  return { joints: [...rig.joints.keys()], bodies: bones.length > 0 ? bones : links };
}

export function namesIn({ rig }: Character, { joints, bodies }: Order): Names {
  return { joints: joints.map((joint) => rig.joints[joint].name), bodies: bodies.map((node) => rig.names[node]) };
}

/** Names on lines or between commas, as people paste them from Python, JSON or YAML. Of a name that is both, the joint is first. */
async function readList(source: ByteSource, own: Names): Promise<Names> {
  const text = await readText(source, LIMITS.settingsBytes);
  const bare = text.replace(/#.*|["']?\w+["']?\s*(=|:(?=[\s[]))|^\s*- /gm, '');
  const [joints, bodies]: string[][] = [[], []];
  for (const word of bare.split(/[\n\t,;[\]{}"']/).map((word) => word.trim())) {
    const isKnown = own.joints.includes(word) || own.bodies.includes(word);
    for (const name of isKnown ? [word] : (word.match(/\S+/g) ?? [])) {
      const isBody = own.bodies.includes(name) && (!own.joints.includes(name) || joints.includes(name));
      (isBody || name === 'world' ? bodies : joints).push(name);
    }
  }
  return { joints, bodies };
}

async function readNames(path: string, own: Names): Promise<Names> {
  const { source, format } = await recogniseFile(path);
  if (format?.character) {
    const model = await format.character(source, path, false);
    return namesIn(model, ownOrder(model));
  }
  if (format?.name !== 'NumPy') return readList(source, own);
  const arrays = await readNumpy(source);
  const [joints, bodies] = ['joint_names', 'body_names'].map((name) => firstOf(arrays, [name])?.texts() ?? []);
  return { joints, bodies };
}

/** The order in a list of names, another model of the robot, or a `.npz`. Of joints and bodies it may give either. */
export async function readOrder(path: string, character: Character, warn: (message: string) => void): Promise<Order> {
  const { rig } = character;
  const own = ownOrder(character);
  const jointNames = rig.joints.map(({ name }) => name);
  const { joints, bodies } = await readNames(path, { joints: jointNames, bodies: rig.names });
  const refuse = (cause: string, remedy: string): never => {
    throw new InputError({ file: path, cause, remedy });
  };
  if (joints.length + bodies.length === 0) refuse('it names no joints or bodies', 'List them, one on each line.');
  const unknown = joints.find((name) => !jointNames.includes(name));
  if (unknown !== undefined)
    refuse(
      `${character.name} has no joint or body "${unknown.slice(0, 100)}"`,
      suggestName(unknown, [...jointNames, ...rig.names]),
    );
  for (const names of [joints, bodies]) {
    const repeated = names.find((name, index) => names.indexOf(name) < index);
    if (repeated !== undefined) refuse(`it names "${repeated}" twice`, 'Keep one.');
  }
  const absent = bodies.filter((name) => !rig.names.includes(name));
  if (absent.length > 0) warn(`${path}: left out, as ${character.name} has no such bodies: ${absent.join(', ')}.`);
  const unlisted = rig.joints.filter(({ name, mimic }) => !mimic && !joints.includes(name)).map(({ name }) => name);
  if (joints.length > 0 && unlisted.length > 0)
    warn(`${path}: these joints are not in it, so they move the bodies but are not written: ${unlisted.join(', ')}.`);
  const found = bodies.map((name) => rig.names.indexOf(name)).filter((node) => node >= 0);
  return {
    joints: joints.length > 0 ? joints.map((name) => jointNames.indexOf(name)) : own.joints,
    bodies: found.length > 0 ? found : own.bodies,
  };
}
