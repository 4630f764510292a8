// Runs every *.bench.ts in this folder, or those whose names contain an argument: `npm run bench -- latency`.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { fileURLToPath } from 'node:url';

const wanted = process.argv.slice(2);
const names = readdirSync(new URL('.', import.meta.url))
  .filter((name) => name.endsWith('.bench.ts'))
  .filter((name) => wanted.length === 0 || wanted.some((part) => name.includes(part)));

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
for (const name of names.sort()) {
  console.log(`\n${name.replace('.bench.ts', '')}`);
  // A process each, so that no benchmark inherits another's heap or compiled code.
  const script = fileURLToPath(new URL(name, import.meta.url));
  const began = performance.now();
  const { status } = spawnSync(process.execPath, ['--import', 'tsx', '--expose-gc', script], { stdio: 'inherit' });
  console.log(`  (${Math.round((performance.now() - began) / 1000)} s)`);
  if (status !== 0) process.exitCode = 1;
}
