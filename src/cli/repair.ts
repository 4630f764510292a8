import { extname } from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../errors.js';
import { printable, warn } from './report.js';

export function addRepairCommand(program: Command): void {
  program
    .command('repair')
    .description('add a root joint to the skeletons of a USD text file, so that Omniverse can retarget them')
    .argument('<input>', 'a .usda file')
    .requiredOption('-o, --output <output>', 'a .usda file, which may be the input')
    .action(async (input: string, { output }: { output: string }) => {
      const { fileSource } = await import('../formats/bytes.js');
      const { writeWholeFile } = await import('../formats/output-file.js');
      const { repairUsd } = await import('../formats/usd/repair/repair.js');
      const { pieces, skeletons, warnings } = await repairUsd(await fileSource(input));
      if (!/^\.usda?$/i.test(extname(output)))
        throw new InputError({ file: output, cause: 'a repaired file is text', remedy: 'End its name with .usda.' });
      await writeWholeFile(output, async (sink) => {
        for (const piece of pieces) await sink.write(piece);
      });
      warnings.forEach(warn);
      for (const { path, outcome, arrays } of skeletons) {
        const summary = {
          repaired: `added Root to ${arrays.join(', ')}`,
          rooted: 'already has a root',
          jointless: 'has no joints',
        }[outcome];
        process.stdout.write(`${printable(`${path}: ${summary}`)}\n`);
      }
    });
}
