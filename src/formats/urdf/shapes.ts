import type { Element } from '@xmldom/xmldom';
import type { Geometry, Mass, Shape } from '../../rig/character.js';
import { childElement, childElements, numberOf, numbersOf, requiredAttribute } from '../xml.js';
import { originOf } from './origin.js';

type Color = NonNullable<Shape['color']>;

function colorOf(material: Element | undefined): Color | undefined {
  const color = childElement(material, 'color');
  return color && numbersOf(color, 'rgba', [1, 1, 1, 1]);
}

/** A material defined anywhere in the robot can be used by name everywhere. */
export function readPalette(robot: Element): Map<string, Color> {
  const palette = new Map<string, Color>();
  for (const material of robot.getElementsByTagName('material')) {
    const name = material.getAttribute('name');
    const color = colorOf(material);
    if (name && color && !palette.has(name)) palette.set(name, color);
  }
  return palette;
}

function geometryOf(element: Element | undefined): Geometry | undefined {
  const kind = element?.tagName.toLowerCase();
  if (!element) return undefined;
  if (kind === 'box') return { kind, size: numbersOf(element, 'size', [0, 0, 0]) };
  if (kind === 'sphere') return { kind, radius: numberOf(element, 'radius', 0) };
  if (kind === 'cylinder' || kind === 'capsule') {
    return { kind, radius: numberOf(element, 'radius', 0), length: numberOf(element, 'length', 0) };
  }
  if (kind !== 'mesh') return undefined;
  const uniform = element.getAttribute('scale')?.trim().split(/\s+/).length === 1 ? numberOf(element, 'scale', 1) : 0;
  const scale = uniform ? ([uniform, uniform, uniform] as const) : numbersOf(element, 'scale', [1, 1, 1]);
  return { kind, file: requiredAttribute(element, 'filename'), scale };
}

/** A link's visual or collision shapes. A mesh's `file` is still the name as written. */
export function readShapes(
  link: Element,
  node: number,
  tag: 'visual' | 'collision',
  palette: Map<string, Color>,
): Shape[] {
  return childElements(link, tag).flatMap((element) => {
    const geometry = geometryOf(childElements(childElement(element, 'geometry')).at(0));
    const material = childElement(element, 'material');
    const color = colorOf(material) ?? palette.get(material?.getAttribute('name') ?? '');
    return geometry ? [{ node, ...originOf(element), geometry, color }] : [];
  });
}

export function readMass(link: Element, node: number): Mass[] {
  const inertial = childElement(link, 'inertial');
  const mass = numberOf(childElement(inertial, 'mass'), 'value', 0);
  return mass > 0 ? [{ node, mass, centre: originOf(inertial).position }] : [];
}
