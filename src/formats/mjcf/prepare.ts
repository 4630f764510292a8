// Cuts an MJCF down to the robot's bodies, and takes in the files that it names, so that MuJoCo itself opens none.
import { dirname, parse, posix, relative, sep } from 'node:path';
import type { Element } from '@xmldom/xmldom';
import { LIMITS } from '../../limits.js';
import { sum } from '../../math/lists.js';
import { fileSource, type ByteSource } from '../bytes.js';
import { remembered } from '../mesh/mesh.js';
import { readHull } from '../mesh/robot.js';
import { append, remove, setAttributes } from '../urdf/elements.js';
import type { Resources } from '../urdf/resources.js';
import { childElements, faultAt, readXml, requiredAttribute } from '../xml.js';

/** What says nothing of the bodies. MuJoCo would refuse the whole model for one stale name in it. */
const UNUSED = new Set(
  `actuator sensor tendon contact custom extension plugin deformable visual size statistic option lengthrange
  texture layer hfield skin composite flexcomp light camera keyframe connect weld flex`.split(/\s+/),
);
/** Metres, or a mesh's own units. A tetrahedron this small weighs nothing, and gives a flat or missing mesh a volume. */
const SPECK = 1e-3;
/** Kilograms. */
export const LEAST_MASS = 1e-5;
/** So that a body whose meshes are missing may still move, and careless inertias pass. */
const LENIENT = {
  boundmass: LEAST_MASS,
  boundinertia: 1e-12,
  balanceinertia: 'true',
  discardvisual: 'false',
  fusestatic: 'false',
};

const all = (top: Element, tag: string): Element[] => Array.from(top.getElementsByTagName(tag));

/** A model with all that it includes or attaches. */
export class PreparedModel {
  /** The <mesh> elements that had a file, and its name as a URDF beside the model would give it. By mesh name. */
  readonly meshes = new Map<string, { file: string; element: Element }>();
  /** The geoms that collide because a <pair> names them. */
  readonly paired = new Set<string | null>();
  readonly keyframes: Element[] = [];
  /** The top elements of the model and those that it attaches, by the file names that MuJoCo is to know. */
  readonly models = new Map<string, Element>();
  private readonly hulls = new Map<string, Promise<Float64Array>>();
  private readonly spent = { files: 0, xmlBytes: 0 };

  constructor(
    private readonly resources: Resources,
    private readonly warn: (message: string) => void,
  ) {}

  /** Takes in a model that lies in `folder`, and returns the name that MuJoCo is to load and its top element. */
  async add(source: ByteSource, folder: string): Promise<{ name: string; top: Element }> {
    const top = await this.read(source, folder, folder);
    const name = `model${this.models.size}.xml`;
    this.models.set(name, top);
    for (const pair of all(top, 'pair')) this.paired.add(pair.getAttribute('geom1')).add(pair.getAttribute('geom2'));
    this.keyframes.push(...all(top, 'key'));
    const materials = new Set(all(top, 'material').map((material) => material.getAttribute('name')));
    for (const element of all(top, '*')) {
      if (!materials.has(element.getAttribute('material'))) element.removeAttribute('material');
      const isTerrain = element.tagName === 'geom' && element.hasAttribute('hfield');
      if (UNUSED.has(element.tagName) || isTerrain) remove(element);
      for (const key of ['texture', 'texturedir']) element.removeAttribute(key);
    }

    const compilers = all(top, 'compiler');
    const setting = (key: string): string | undefined =>
      compilers.findLast((compiler) => compiler.hasAttribute(key))?.getAttribute(key) ?? undefined;
    const [meshFolder, strips] = [setting('meshdir') ?? setting('assetdir') ?? '', setting('strippath') === 'true'];
    for (const compiler of compilers) for (const key of ['meshdir', 'assetdir']) compiler.removeAttribute(key);
    append(top, 'compiler', LENIENT);
    for (const mesh of all(top, 'mesh').filter((element) => element.hasAttribute('file'))) {
      const written = requiredAttribute(mesh, 'file').replaceAll('\\', '/');
      const own = strips ? posix.basename(written) : written;
      await this.addMesh(mesh, /^(\/|\w+:)/.test(own) ? own : posix.join(meshFolder, own), folder);
    }
    for (const attached of all(top, 'model')) {
      const path = this.locate(attached, [folder]);
      attached.setAttribute('file', (await this.add(await fileSource(path), dirname(path))).name);
    }
    return { name, top };
  }

  /** A few <replicate> or <attach> elements can ask for any number of bodies. */
  refuseTooLarge(top: Element): void {
    let attachedSize = 0;
    const sizeOf = (element: Element): number => {
      const copies = element.tagName === 'replicate' ? Math.max(1, Number(element.getAttribute('count')) || 1) : 1;
      const own =
        element.tagName === 'attach'
          ? attachedSize
          : Number(/^(body|geom|joint|site|frame|replicate)$/.test(element.tagName));
      return copies * (own + sum(childElements(element).map(sizeOf)));
    };
    for (const model of [...this.models.values()].reverse()) attachedSize = Math.max(attachedSize, sizeOf(model));
    if (attachedSize > LIMITS.rigNodes)
      throw faultAt(top, `it has more bodies, joints and shapes than the limit of ${LIMITS.rigNodes}`, 'Simplify it.');
  }

  /** MuJoCo needs a mesh only to weigh it or to fit a shape to it, so it is given the hull's corners. */
  private async addMesh(element: Element, written: string, folder: string): Promise<void> {
    const found = this.resources.find(written, folder);
    const name = element.getAttribute('name') ?? parse(written).name;
    this.meshes.set(name, {
      file: 'path' in found ? relative(this.resources.folder, found.path).replaceAll(sep, '/') : written,
      element,
    });
    const hull = 'path' in found ? [...(await remembered(this.hulls, found.path, () => readHull(found.path)))] : [];
    const [x = 0, y = 0, z = 0] = hull;
    const vertex = [...hull, x, y, z, x + SPECK, y, z, x, y + SPECK, z, x, y, z + SPECK];
    setAttributes(element, { name, vertex, ...(hull.length === 0 && { scale: [1, 1, 1] }) });
    for (const key of ['file', 'content_type']) element.removeAttribute(key);
  }

  private locate(element: Element, folders: readonly string[]): string {
    if (++this.spent.files > LIMITS.xacroIncludes)
      throw faultAt(
        element,
        `it has more includes than the limit of ${LIMITS.xacroIncludes}`,
        'Look for a file that includes itself.',
      );
    const name = requiredAttribute(element, 'file');
    const lookups = folders.map((folder) => this.resources.find(name, folder));
    const found = lookups.find((lookup) => 'path' in lookup) ?? lookups[0];
    if ('path' in found) return found.path;
    throw faultAt(
      element,
      `the file "${name}" ${found.problem}`,
      "Name the robot's own file, or put that one beside it.",
    );
  }

  /** MuJoCo looks for an include beside the model, and then beside the file that names it. */
  private async read(source: ByteSource, modelFolder: string, folder: string): Promise<Element> {
    const top = (await readXml(source, this.warn)).documentElement as Element;
    if ((this.spent.xmlBytes += source.size) > LIMITS.xmlBytes)
      throw faultAt(top, `its includes come to more than the limit of ${LIMITS.xmlBytes >> 20} MiB`, 'Simplify it.');
    for (const include of all(top, 'include')) {
      const path = this.locate(include, [modelFolder, folder]);
      for (const part of childElements(await this.read(await fileSource(path), modelFolder, dirname(path))))
        include.parentNode?.insertBefore(part, include);
      remove(include);
    }
    return top;
  }
}
