import type { Command } from 'commander';
import type { RecordingOptions } from '../body/recording.js';
import { withRecordingOptions } from './options.js';
import { printable, warn } from './report.js';

export function addInspectCommand(program: Command): void {
  withRecordingOptions(program.command('inspect'))
    .description('say what a recording or character holds, and what was assumed')
    .argument('<file>', 'a recording or a character')
    .option('--json', 'print JSON, with every list whole')
    .action(async (file: string, flags: RecordingOptions & { json?: boolean }) => {
      const { inspectFile } = await import('../batch/inspect/file.js');
      const { inspectionText } = await import('../batch/inspect/text.js');
      const inspection = await inspectFile(file, flags);
      inspection.warnings.forEach(warn);
      process.stdout.write(
        `${printable(flags.json ? JSON.stringify(inspection, undefined, 2) : inspectionText(inspection))}\n`,
      );
    });
}
