import { basename } from 'node:path';
import { XMLSerializer } from '@xmldom/xmldom';
import { InputError } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import type { Character, Shape } from '../../rig/character.js';
import type { ByteSource } from '../bytes.js';
import { measureShapes } from '../mesh/robot.js';
import { readText } from '../text.js';
import { faultAt, parseXml } from '../xml.js';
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

/** Reads a URDF or xacro. Meshes and includes are looked for around `path`, unless it is a dropped file's. */
export async function readUrdfCharacter(source: ByteSource, path: string, isDropped = false): Promise<Character> {
  const file = source.name;
  const resources = new Resources(path, isDropped);
  const parsed = parseXml(await readText(source, LIMITS.xmlBytes), file);
  const isXacro = usesXacro(parsed);
  const top = parsed.documentElement;
  if (!top) throw new InputError({ file, cause: 'it holds no XML element', remedy: 'Name a URDF file.' });
  const robot = isXacro ? await expandXacro(top, resources) : top;
  if (robot.tagName.toLowerCase() !== 'robot') {
    throw faultAt(robot, `its top element is <${robot.tagName}>, not <robot>`, 'Convert it to URDF.');
  }
  for (const mesh of robot.getElementsByTagName('mesh')) {
    mesh.setAttribute('filename', (mesh.getAttribute('filename') ?? '').replace('file://package://', 'package://'));
  }

  const warnings: string[] = [];
  const tree = readTree(robot, (message) => warnings.push(message));
  const palette = readPalette(robot);
  const written = tree.links.flatMap((link, node) => readShapes(link, node, 'visual', palette));
  const collisions = tree.links.flatMap((link, node) => readShapes(link, node, 'collision', palette));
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
  const [surface, collision] = await measureShapes(tree.rig, files, [visuals, collisions.flatMap(found)], (message) =>
    warnings.push(message),
  );
  const masses = tree.links.flatMap(readMass);
  const undrawn = written.length === 0 ? tree.links.map((_link, node) => node) : [...bare];

  const xml = `<?xml version="1.0"?>\n${new XMLSerializer().serializeToString(robot)}\n`;
  return {
    name: robot.getAttribute('name') || basename(file),
    format: isXacro ? 'xacro' : 'URDF',
    rig: tree.rig,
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
