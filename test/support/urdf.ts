import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { openCharacter } from '../../src/formats/open-character.js';
import { scratchFolder } from './command.js';
import { writeScratch } from './performing.js';

export const open = (urdf: string | Uint8Array) => openCharacter(writeScratch('robot.urdf', urdf));
export const joint = (name: string, parent: string, child: string) =>
  `<joint name="${name}" type="fixed"><parent link="${parent}"/><child link="${child}"/></joint>`;
export const robot = (...lines: string[]) => `<robot name="r">\n${lines.join('\n')}\n</robot>`;
export const [A, B, C] = ['a', 'b', 'c'].map((name) => `<link name="${name}"/>`);
export const meshLink = (file: string) =>
  `<link name="a"><visual><geometry><mesh filename="${file}"/></geometry></visual></link>`;

export function folderOf(files: Record<string, string>) {
  const top = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(top, name)), { recursive: true });
    writeFileSync(join(top, name), content.replaceAll('TOP', top));
  }
  return top;
}
