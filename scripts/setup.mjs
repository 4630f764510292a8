// Installs and builds whatever is missing or stale, so that `npm start` and `npm test` work in a fresh clone.
import { execSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const newest = (folder) =>
  Math.max(modified(folder), ...readdirSync(folder, { recursive: true }).map((name) => modified(join(folder, name))));

if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  console.error('Installing dependencies…');
  execSync('npm ci --include=dev --no-audit --no-fund', { stdio: ['ignore', 2, 2] });
}
if (modified('dist/.built') < Math.max(newest('src'), newest('web'))) {
  console.error('Building…');
  await import('./build.mjs');
}
