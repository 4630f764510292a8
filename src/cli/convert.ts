import type { Command } from 'commander';
import { InputError } from '../errors.js';
import { FileSet } from '../formats/file-identity.js';
import type { PartReport } from '../batch/audio2face/split-face.js';
import type { Reshape } from '../formats/usd/skel-model.js';
import { printable, warn } from './report.js';

function describe({ part, found }: PartReport): string {
  if (!found) return `${part}: not found`;
  const { materials, points, welded, gaps, loosePieces } = found;
  const count = (number: number, thing: string): string => `${number} ${thing}${number === 1 ? '' : 's'}`;
  const details = [
    `${count(points, 'point')} from ${materials.map((name) => `"${name}"`).join(' and ')}`,
    welded > 0 && `${welded} welded`,
    gaps.length > 0 && `${count(gaps.length, 'gap')} of up to ${(Math.max(...gaps) * 1000).toFixed(1)} mm bridged`,
    loosePieces > 0 && `${count(loosePieces, 'distant piece')} left in LoosePieces`,
  ];
  return `${part}: ${details.filter(Boolean).join(', ')}`;
}

export function addConvertCommand(program: Command): void {
  program
    .command('convert')
    .description('write a character as USD that Omniverse can retarget')
    .argument('<avatar>', 'a VRM or glTF file, or any other character')
    .requiredOption('-o, --output <output>', 'a .usdz or .usda file')
    .option('--audio2face', 'make the head, eyes, lower teeth and tongue separate, connected meshes')
    .action(async (input: string, { output, audio2face }: { output: string; audio2face?: boolean }) => {
      new FileSet([input]).refuseAsOutput(output);
      const { openCharacter } = await import('../formats/open-character.js');
      const { splitFace } = await import('../batch/audio2face/split-face.js');
      const { convertToUsd } = await import('../formats/usd/writer.js');
      const character = await openCharacter(input);
      if (audio2face && (character.bones.length === 0 || character.surface.length === 0)) {
        const remedy = 'Name a VRM or glTF file, or leave out --audio2face.';
        throw new InputError({ file: input, cause: `a ${character.format} character has no face to split`, remedy });
      }
      character.warnings.forEach(warn);
      let reports: PartReport[] = [];
      const reshape: Reshape = (...model) => {
        const split = splitFace(...model);
        reports = split.reports;
        return split.surfaces;
      };
      await convertToUsd({ file: output, character, warn }, audio2face ? reshape : undefined);
      for (const report of reports) process.stdout.write(`${printable(describe(report))}\n`);
    });
}
