import type { Element } from '@xmldom/xmldom';
import { childElement, childElements } from '../xml.js';
import { MeshBuilder, numbersIn, type Corner } from './builder.js';
import type { Triangles } from './mesh.js';

/** The element that a URL such as "#id" names. */
export type Lookup = (url: string | null | undefined) => Element | undefined;

const FACE_LISTS = new Set(['triangles', 'polylist', 'polygons', 'trifans', 'tristrips']);

function readSource(source: Element | undefined): (index: number) => number[] {
  const numbers = numbersIn(childElement(source, 'float_array')?.textContent);
  const accessor = childElement(childElement(source, 'technique_common'), 'accessor');
  const [stride, offset] = [
    Number(accessor?.getAttribute('stride')) || 3,
    Number(accessor?.getAttribute('offset') ?? 0),
  ];
  return (index) => numbers.slice(offset + index * stride, offset + (index + 1) * stride);
}

/** Cuts the corners of one <p> into polygons. */
function* polygonsOf(list: Element, corners: Corner[]): Generator<Corner[]> {
  if (list.tagName === 'polygons' || list.tagName === 'trifans') {
    yield corners;
  } else if (list.tagName === 'tristrips') {
    for (let at = 0; at + 2 < corners.length; at++)
      yield [corners[at + (at % 2)], corners[at + 1 - (at % 2)], corners[at + 2]];
  } else {
    const sizes = numbersIn(childElement(list, 'vcount')?.textContent);
    for (let at = 0, face = 0; at < corners.length; face++)
      yield corners.slice(at, (at += sizes[face] >= 0 ? sizes[face] : 3));
  }
}

/** A <geometry>'s faces, with the symbol of each list's material. */
export function readGeometry(geometry: Element, lookup: Lookup): (Triangles & { symbol: string | null })[] {
  const lists = childElements(childElement(geometry, 'mesh')).filter(({ tagName }) => FACE_LISTS.has(tagName));
  return lists.map((list) => {
    const inputs = childElements(list, 'input').flatMap((input) => {
      const offset = Number(input.getAttribute('offset'));
      const shared = input.getAttribute('semantic') === 'VERTEX';
      const elements = shared ? childElements(lookup(input.getAttribute('source')), 'input') : [input];
      return elements.map((element) => ({ element, offset }));
    });
    const stride = inputs.reduce((most, { offset }) => (offset >= most ? offset + 1 : most), 1);
    const [position, normal, uv] = ['POSITION', 'NORMAL', 'TEXCOORD'].map((semantic) => {
      const input = inputs.find(({ element }) => element.getAttribute('semantic') === semantic);
      return input && { offset: input.offset, read: readSource(lookup(input.element.getAttribute('source'))) };
    });
    const builder = new MeshBuilder();
    for (const run of childElements(list, 'p')) {
      const indices = numbersIn(run.textContent);
      const corners = Array.from({ length: Math.floor(indices.length / stride) }, (_, corner) => ({
        position: position?.read(indices[corner * stride + position.offset]) ?? [],
        normal: normal?.read(indices[corner * stride + normal.offset]),
        uv: uv?.read(indices[corner * stride + uv.offset]),
      }));
      for (const polygon of polygonsOf(list, corners)) builder.addPolygon(polygon);
    }
    return { ...builder.build(), symbol: list.getAttribute('material') };
  });
}
