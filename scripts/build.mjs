// Compiles the service into dist/ and bundles the dashboard into dist/web/.
import { spawnSync } from 'node:child_process';
import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

// Standard output stays clean for `npm pack` and for the address that `npm start` prints.
function run(script, ...args) {
  const { status } = spawnSync(process.execPath, [script, ...args], { stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

rmSync('dist', { recursive: true, force: true });
run('node_modules/typescript/bin/tsc', '-p', 'tsconfig.json');
run('node_modules/vite/bin/vite.js', 'build', 'web', '--logLevel', 'warn');
chmodSync('dist/cli/main.js', 0o755);
writeFileSync('dist/.built', '');
