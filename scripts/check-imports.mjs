// Checks the layering in docs/architecture.md: a folder imports only from itself and from rows above its own, and
// no files import each other in a circle. Imports of types alone leave nothing to run, and are no part of one.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

const ROWS = [
  ['errors', 'limits'],
  ['math'],
  ['rig', 'body'],
  ['ik', 'skin'],
  ['recognise'],
  ['tracking'],
  ['mapping', 'gesture'],
  ['pipeline'],
  ['clean'],
  ['protocol'],
  ['formats'],
  ['stage'],
  ['batch'],
  ['live'],
  ['links', 'server'],
  ['cli', 'library'],
  ['index'],
];
const rowOf = (part) => ROWS.findIndex((row) => row.includes(part));
const LAST_PURE_ROW = rowOf('protocol');

function partOf(path) {
  const [top, part] = path.split('/');
  return top === 'src' ? part.split('.')[0] : top;
}

function faultOf(file, specifier) {
  const from = partOf(file);
  if (from !== 'web' && rowOf(from) < 0) return `src/${from} has no row in the layering`;
  if (!specifier.startsWith('.')) {
    const pure = from === 'web' || rowOf(from) <= LAST_PURE_ROW;
    return pure && specifier.startsWith('node:') ? `${from} does no I/O` : undefined;
  }
  const to = partOf(posix.join(posix.dirname(file), specifier));
  const lowestAllowed = from === 'web' ? LAST_PURE_ROW : rowOf(from) - 1;
  return to === from || (rowOf(to) >= 0 && rowOf(to) <= lowestAllowed) ? undefined : `${from} may not import ${to}`;
}

/** By file: the files that must run before it. */
const needs = new Map();

for (const folder of ['src', 'web']) {
  for (const name of readdirSync(folder, { recursive: true }).filter((entry) => /\.tsx?$/.test(entry))) {
    const file = posix.join(folder, name.replaceAll('\\', '/'));
    const text = readFileSync(file, 'utf8');
    const imports = [...text.matchAll(/^(?:import|export) (?!type )[^;]*? from '(\.[^']+)\.js';/gms)];
    needs.set(
      file.replace(/\.tsx?$/, ''),
      imports.map(([, path]) => posix.join(posix.dirname(file), path)),
    );
    for (const [, specifier] of text.matchAll(/\b(?:from|import)\s*\(?\s*'([^'\s]+)'/g)) {
      const fault = faultOf(file, specifier);
      if (fault) {
        console.error(`${file}: '${specifier}': ${fault}`);
        process.exitCode = 1;
      }
    }
  }
}

const cleared = new Set();
function findCircle(file, way) {
  if (way.includes(file)) {
    console.error(`A circle of imports: ${[...way.slice(way.indexOf(file)), file].join(' → ')}`);
    process.exitCode = 1;
  } else if (!cleared.has(file)) {
    for (const next of needs.get(file) ?? []) findCircle(next, [...way, file]);
    cleared.add(file);
  }
}
for (const file of needs.keys()) findCircle(file, []);
