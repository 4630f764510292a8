#!/usr/bin/env bash
# Installs a tarball from `npm pack`, given by its full path, outside the checkout, and checks that it maps, serves and can be imported there.
set -euo pipefail
place=$(mktemp -d)
trap 'kill ${service:-} 2>/dev/null || true; rm -rf "$place"' EXIT

cd "$place"
echo '{ "private": true }' >package.json
npm install --silent --no-audit --no-fund --omit=optional "$1"
standin=node_modules/.bin/standin

$standin map demo -o demo.mcap
$standin map demo.mcap -o joints.csv
grep -q desk_tilt joints.csv
node --input-type=module -e "import { loadCast } from 'standin'; await loadCast({ character: 'mannequin' });"

$standin serve --port 0 >address &
service=$!
for _ in $(seq 300); do [ -s address ] && break || sleep 0.1; done
node --input-type=module -e "
  for (const path of ['/', '/health', '/character/model.urdf', '/pose/pose.js', '/holistic/holistic.js']) {
    if (!(await fetch(process.argv[1] + path)).ok) throw new Error(path + ' is not served');
  }" "$(cat address)"
echo 'The installed package maps, serves and can be imported.'
