import { DOMParser, type Document, type Element } from '@xmldom/xmldom';
import { InputError } from '../errors.js';
import { LIMITS } from '../limits.js';
import type { ByteSource } from './bytes.js';
import { readText } from './text.js';

type Placed = Element & { sourceFile?: string };

export function faultAt(element: Element, cause: string, remedy?: string): InputError {
  const place = element.lineNumber === undefined ? undefined : `line ${element.lineNumber}`;
  return new InputError({ file: (element as Placed).sourceFile, place, cause, remedy });
}

/** An empty element that stands at the same place in the same file. */
export function renamed(element: Element, tag: string): Element {
  const { lineNumber, sourceFile, ownerDocument } = element as Placed;
  return Object.assign((ownerDocument as Document).createElement(tag), { lineNumber, sourceFile });
}

export function childElements(parent: Element | undefined, tag?: string): Element[] {
  const elements = [...(parent?.childNodes ?? [])].filter(
    (node): node is Element => node.nodeType === node.ELEMENT_NODE,
  );
  return tag === undefined ? elements : elements.filter((element) => element.tagName.toLowerCase() === tag);
}

export function childElement(parent: Element | undefined, tag: string): Element | undefined {
  return childElements(parent, tag).at(0);
}

/** Before parsing, since an element of four bytes takes a hundred times that in memory. */
function refuseManyElements(text: string, file: string): void {
  let count = 0;
  for (let at = text.indexOf('<'); at >= 0; at = text.indexOf('<', at + 1)) if (text[at + 1] !== '/') count++;
  if (count <= LIMITS.xmlElements) return;
  throw new InputError({
    file,
    cause: `it has more than the limit of ${LIMITS.xmlElements} elements`,
    remedy: 'Simplify it.',
  });
}

/** Parses XML, and marks each element with its file so that `faultAt` can name it. */
export function parseXml(text: string, file: string): Document {
  refuseManyElements(text, file);
  let fault: InputError | undefined;
  const parser = new DOMParser({
    // Many xacro files use the prefix without declaring it.
    xmlns: { xacro: 'http://www.ros.org/wiki/xacro' },
    onError(level, message, context: { locator?: { lineNumber?: number } }) {
      if (level === 'warning') return;
      fault ??= new InputError({
        file,
        place: `line ${context.locator?.lineNumber || 1}`,
        cause: `it is not well-formed XML: ${message.split('\n')[0].slice(0, 200)}`,
        remedy: 'Correct the markup there.',
      });
      throw fault;
    },
  });
  let document: Document;
  try {
    // Blank lines or a comment above the declaration are common, and ROS accepts them.
    document = parser.parseFromString(text.replace(/<\?xml\s[^>\n]{0,200}\?>/i, ''), 'text/xml');
  } catch (error) {
    throw fault ?? error;
  }
  const mark = (element: Placed, depth: number): void => {
    element.sourceFile = file;
    if (depth > LIMITS.nestingDepth) {
      throw faultAt(element, `elements are nested deeper than the limit of ${LIMITS.nestingDepth}`, 'Flatten them.');
    }
    for (const child of childElements(element)) mark(child, depth + 1);
  };
  if (document.documentElement) mark(document.documentElement, 1);
  return document;
}

/** A robot's file. Some exporters leave bytes after its end, which simulators pass over. */
export async function readXml(source: ByteSource, warn: (message: string) => void): Promise<Document> {
  const text = await readText(source, LIMITS.xmlBytes);
  const closing = [...text.matchAll(/<\/(robot|mujoco)\s*>/gi)].at(-1);
  const end = closing ? closing.index + closing[0].length : text.length;
  if (/^\s*(<|$)|-->/.test(text.slice(end))) return parseXml(text, source.name);
  warn(`${source.name}: what follows ${closing?.[0]} is not XML, and is ignored.`);
  return parseXml(text.slice(0, end), source.name);
}

export function requiredAttribute(element: Element, name: string): string {
  const value = element.getAttribute(name)?.trim();
  if (value) return value;
  throw faultAt(element, `<${element.tagName}> has no "${name}"`, 'Add that attribute.');
}

/** As many numbers as `fallback` has, which stands in for a missing element or attribute. */
export function numbersOf<Numbers extends number[]>(
  element: Element | undefined,
  name: string,
  fallback: [...Numbers],
): Numbers {
  const text = element?.getAttribute(name)?.trim();
  if (!element || !text) return fallback;
  const numbers = text.split(/\s+/).map(Number);
  if (numbers.length === fallback.length && numbers.every(Number.isFinite)) return numbers as Numbers;
  throw faultAt(
    element,
    `${name}="${text.slice(0, 80)}" in <${element.tagName}> is not ${fallback.length === 1 ? 'a finite number' : `${fallback.length} finite numbers`}`,
    'Write numbers with a decimal point, and spaces between them.',
  );
}

export function numberOf(element: Element | undefined, name: string, fallback: number): number {
  return numbersOf(element, name, [fallback])[0];
}
