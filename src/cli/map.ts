import type { Command } from 'commander';
import type { RecordingOptions } from '../body/recording.js';
import type { CastOptions } from '../stage/cast.js';
import type { MapOptions } from '../stage/map-recording.js';
import { withPerformanceOptions, withRecordingOptions } from './options.js';
import { warn } from './report.js';

type Flags = RecordingOptions & CastOptions & MapOptions & { output: string };

export function addMapCommand(program: Command): void {
  withRecordingOptions(withPerformanceOptions(program.command('map')))
    .description("write a character's motion for each recording")
    .argument('<input...>', 'recordings')
    .requiredOption('-o, --output <output>', 'a file, whose extension picks the format')
    .action(async (inputs: string[], flags: Flags) => {
      const { loadCast } = await import('../stage/cast.js');
      const { openRecording } = await import('../formats/open-recording.js');
      const { mapRecording } = await import('../stage/map-recording.js');
      const cast = await loadCast(flags);
      const recording = await openRecording(inputs[0], flags);
      [...cast.character.warnings, ...recording.warnings].forEach(warn);
      await mapRecording(recording, cast, flags.output, { ...flags, onWarning: warn });
    });
}
