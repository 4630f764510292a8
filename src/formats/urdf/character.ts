import { basename } from 'node:path';
import { XMLSerializer, type Element } from '@xmldom/xmldom';
import { InputError } from '../../errors.js';
import type { Character, Shape } from '../../rig/character.js';
import type { ByteSource } from '../bytes.js';
import { measureShapes } from '../mesh/robot.js';
import { childElements, faultAt, readXml } from '../xml.js';
import { remove } from './elements.js';
import { splitCapsules, tighten } from './loose.js';
import { findMeshFiles } from './mesh-files.js';
import { Resources } from './resources.js';
import { readMass, readPalette, readShapes } from './shapes.js';
import { standInShapes } from './stand-ins.js';
import { readTree } from './tree.js';
import { expandXacro, usesXacro } from './xacro/expand.js';

/** More than this many usually share one cause, which the first of them shows. */
const MOST_LISTED = 3;

function describeMissingMeshes(file: string, problems: readonly string[]): string {
  const count = problems.length === 1 ? '1 mesh is' : `${problems.length} meshes are`;
  const listed =
    problems.length > MOST_LISTED ? `${problems[0]}, and ${problems.length - 1} more` : problems.join('; ');
  return `${file}: ${count} missing, so stand-in shapes are drawn: ${listed}.`;
}

const meshNamesOf = (shapes: readonly Shape[]): Set<string> =>
  new Set(shapes.flatMap(({ geometry }) => (geometry.kind === 'mesh' ? [geometry.file] : [])));

/** ROS reads a .urdf without expanding it, and passes over xacro's elements. So a file may be whole without them. */
function withoutXacro(top: Element, file: string): Element | undefined {
  if (!/\.urdf$/i.test(file)) return undefined;
  for (const element of Array.from(top.getElementsByTagName('*'))) if (element.prefix === 'xacro') remove(element);
  const isWhole = childElements(top, 'joint').length > 0 && !new XMLSerializer().serializeToString(top).includes('${');
  return isWhole ? top : undefined;
}

/** Reads a URDF or xacro. Meshes and includes are looked for around `path`, unless it is a dropped file's. */
export async function readUrdfCharacter(source: ByteSource, path: string, isDropped = false): Promise<Character> {
  const file = source.name;
  const resources = new Resources(path, isDropped);
  const warnings: string[] = [];
  const parsed = await readXml(source, (message) => warnings.push(message));
  const top = parsed.documentElement;
  if (!top) throw new InputError({ file, cause: 'it holds no XML element', remedy: 'Name a URDF file.' });
  if (top.tagName.toLowerCase() !== 'robot')
    throw faultAt(top, `its top element is <${top.tagName}>, not <robot>`, 'Convert it to URDF or MJCF.');
  if (!usesXacro(parsed)) return robotCharacter(top, resources, { file, format: 'URDF', warnings });

  const expanded = await expandXacro(top, resources).catch((error: unknown) => {
    if (error instanceof InputError) return error;
    throw error;
  });
  if (!(expanded instanceof InputError))
    return robotCharacter(expanded, resources, { file, format: 'xacro', warnings });
  const plain = withoutXacro(top, file);
  if (!plain) throw expanded;
  warnings.push(new InputError({ ...expanded.fault, remedy: 'The robot is read without its xacro elements.' }).message);
  return robotCharacter(plain, resources, { file, format: 'URDF', warnings }).catch(() => Promise.reject(expanded));
}

/** The Character of a <robot> element. `warnings` are those so far, and gain its own. */
export async function robotCharacter(
  robot: Element,
  resources: Resources,
  { file, format, warnings }: { file: string; format: string; warnings: string[] },
): Promise<Character> {
  const warn = (message: string): void => void warnings.push(message);
  for (const mesh of robot.getElementsByTagName('mesh')) {
    mesh.setAttribute('filename', (mesh.getAttribute('filename') ?? '').replace('file://package://', 'package://'));
  }
  const added = tighten(robot, warn);
  const tree = readTree(robot, warn);
  const palette = readPalette(robot);
  const [looked, collisions] = (['visual', 'collision'] as const).map((tag) =>
    tree.links.flatMap((link, node) => readShapes(link, node, tag, palette)),
  );
  // Simulators draw a robot that has no looks by its collision shapes.
  const written = looked.length > 0 ? looked : collisions;
  const { files, meshFiles, problems } = await findMeshFiles(meshNamesOf([...written, ...collisions]), resources);
  const missing = [...meshNamesOf(written)].flatMap((name) => problems.get(name) ?? []);
  if (missing.length > 0) warnings.push(describeMissingMeshes(file, missing));

  const found = (shape: Shape): Shape[] => {
    const { geometry } = shape;
    if (geometry.kind !== 'mesh') return [shape];
    const isFound = Object.hasOwn(meshFiles, geometry.file);
    return isFound ? [{ ...shape, geometry: { ...geometry, file: meshFiles[geometry.file] } }] : [];
  };
  const visuals = written.flatMap(found);
  const bare = new Set(written.filter((shape) => found(shape).length === 0).map(({ node }) => node));
  const [surface, collision] = await measureShapes(tree.rig, files, [visuals, collisions.flatMap(found)], warn);
  const masses = tree.links.flatMap(readMass);
  const undrawn = written.length === 0 ? tree.links.map((_link, node) => node) : [...bare];

  splitCapsules(robot);
  const xml = `<?xml version="1.0"?>\n${new XMLSerializer().serializeToString(robot)}\n`;
  return {
    name: robot.getAttribute('name') || basename(file),
    format,
    rig: { ...tree.rig, addedNodes: added.map((name) => tree.rig.names.indexOf(name)) },
    bones: [],
    surface,
    collision,
    masses,
    looks: {
      kind: 'urdf',
      xml,
      visuals: [...visuals, ...standInShapes(tree.rig, masses, undrawn)],
      files,
      meshFiles,
    },
    warnings,
  };
}
