// Checks the layering in docs/architecture.md: a folder imports only from itself and from rows above its own.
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

for (const folder of ['src', 'web']) {
  for (const name of readdirSync(folder, { recursive: true }).filter((entry) => /\.tsx?$/.test(entry))) {
    const file = posix.join(folder, name.replaceAll('\\', '/'));
    for (const [, specifier] of readFileSync(file, 'utf8').matchAll(/\b(?:from|import)\s*\(?\s*'([^'\s]+)'/g)) {
      const fault = faultOf(file, specifier);
      if (fault) {
        console.error(`${file}: '${specifier}': ${fault}`);
        process.exitCode = 1;
      }
    }
  }
}
