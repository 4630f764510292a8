import type { Element } from '@xmldom/xmldom';
import { mat4, type ReadonlyMat4 } from 'gl-matrix';
import { LIMITS } from '../../limits.js';
import type { ByteSource } from '../bytes.js';
import { readText } from '../text.js';
import { childElement, childElements, parseXml } from '../xml.js';
import { numbersIn } from './builder.js';
import { readGeometry, type Lookup } from './collada-geometry.js';
import { linearColor, remembered, transformed, type Companions, type MeshMaterial, type MeshPart } from './mesh.js';

function first(parent: Element | undefined, tag: string): Element | undefined {
  return parent?.getElementsByTagName(tag).item(0) ?? undefined;
}

/** A texture names a sampler, which names a surface, which names an image. Exporters skip any of these. */
function imageName(effect: Element, texture: Element, lookup: Lookup): string | undefined {
  const parameters = [...effect.getElementsByTagName('newparam')];
  let name = texture.getAttribute('texture');
  for (const tag of ['source', 'init_from']) {
    const parameter = parameters.find((candidate) => candidate.getAttribute('sid') === name);
    name = first(parameter, 'instance_image')?.getAttribute('url') ?? first(parameter, tag)?.textContent ?? name;
  }
  return first(lookup(name), 'init_from')?.textContent?.trim();
}

async function readMaterial(
  element: Element,
  lookup: Lookup,
  companions: Companions,
): Promise<MeshMaterial | undefined> {
  const effect = lookup(childElement(element, 'instance_effect')?.getAttribute('url'));
  const diffuse = first(effect, 'diffuse');
  const sampled = childElement(diffuse, 'texture');
  const image = effect && sampled && imageName(effect, sampled, lookup);
  const texture = image ? await companions.image(image) : undefined;
  const color = texture ? [1, 1, 1] : numbersIn(childElement(diffuse, 'color')?.textContent);
  const name = element.getAttribute('name') ?? element.getAttribute('id') ?? '';
  return color.length >= 3 ? { name, color: linearColor(color), texture } : undefined;
}

function placeOf(node: Element, parent: ReadonlyMat4): mat4 {
  const matrix = Float64Array.from(parent);
  for (const step of childElements(node)) {
    if (!/^(matrix|translate|scale|rotate)$/.test(step.tagName)) continue;
    const numbers = Float64Array.from(numbersIn(step.textContent));
    if (step.tagName === 'matrix') mat4.multiply(matrix, matrix, mat4.transpose(numbers, numbers));
    else if (step.tagName === 'translate') mat4.translate(matrix, matrix, numbers);
    else if (step.tagName === 'scale') mat4.scale(matrix, matrix, numbers);
    else mat4.rotate(matrix, matrix, (numbers[3] * Math.PI) / 180, numbers);
  }
  if (!matrix.every(Number.isFinite)) throw new Error(`the transform at line ${node.lineNumber} is not all numbers`);
  return matrix;
}

/** Reads a COLLADA scene in metres. As in ROS, its up axis is ignored. */
export async function readCollada(source: ByteSource, companions: Companions): Promise<MeshPart[]> {
  const top = parseXml(await readText(source), source.name).documentElement ?? undefined;
  const byId = new Map([...(top?.getElementsByTagName('*') ?? [])].map((item) => [item.getAttribute('id'), item]));
  const lookup: Lookup = (url) => (url ? byId.get(url.trim().replace(/^#/, '')) : undefined);
  const materials = new Map<Element | undefined, MeshMaterial | undefined>();
  for (const element of childElements(childElement(top, 'library_materials'), 'material'))
    materials.set(element, await readMaterial(element, lookup, companions));

  const unit = Number(first(childElement(top, 'asset'), 'unit')?.getAttribute('meter')) || 1;
  const scene = lookup(first(top, 'instance_visual_scene')?.getAttribute('url')) ?? first(top, 'visual_scene');
  const queue = scene ? [{ node: scene, matrix: mat4.fromScaling(new Float64Array(16), [unit, unit, unit]) }] : [];
  const geometries = new Map<Element, ReturnType<typeof readGeometry>>();
  const parts: MeshPart[] = [];
  for (const { node, matrix } of queue) {
    for (const child of childElements(node)) {
      const target = child.tagName === 'node' ? child : lookup(child.getAttribute('url'));
      if (target?.tagName === 'node') queue.push({ node: target, matrix: placeOf(target, matrix) });
      if (target?.tagName !== 'geometry') continue;
      const lists = remembered(geometries, target, () => readGeometry(target, lookup));
      const bindings = [...child.getElementsByTagName('instance_material')];
      for (const { symbol, ...triangles } of lists) {
        const bound = bindings.find((binding) => binding.getAttribute('symbol') === symbol)?.getAttribute('target');
        parts.push({ ...transformed(triangles, matrix), material: materials.get(lookup(bound ?? symbol)) });
      }
    }
    if (queue.length > LIMITS.rigNodes)
      throw new Error(`it has more than ${LIMITS.rigNodes} nodes, or a cycle of them`);
  }
  return parts;
}
