import { stat } from 'node:fs/promises';
import type { RecordingOptions } from '../../body/recording.js';
import { InputError } from '../../errors.js';
import { characterPath, openCharacter } from '../../formats/open-character.js';
import { DEMO, openRecording } from '../../formats/open-recording.js';
import { formatsThatOpen, recogniseFile } from '../../formats/table-of-formats.js';
import { summariseCharacter, type CharacterSummary } from './character.js';
import { summariseRecording, type RecordingSummary } from './recording.js';

/** What `standin inspect --json` prints. Keys may be added; those here keep their meaning. */
export interface Inspection {
  readonly version: 1;
  readonly file: string;
  readonly recording?: RecordingSummary;
  readonly character?: CharacterSummary;
  /** For a BVH or glTF file, which can be both: why it is not the other. */
  readonly notRecording?: string;
  readonly notCharacter?: string;
  readonly warnings: readonly string[];
}

async function rolesOf(file: string): Promise<'recording' | 'character' | 'both'> {
  if (characterPath(file) !== file) return 'character';
  if (file === DEMO || (await stat(file).catch(() => undefined))?.isDirectory()) return 'recording';
  const { format } = await recogniseFile(file);
  if (format) return format.character ? (format.recording ? 'both' : 'character') : 'recording';
  const remedy = `Name a ${formatsThatOpen('recording', 'character')}.`;
  throw new InputError({ file, cause: 'it is neither a recording nor a character that Standin reads', remedy });
}

function refusal(error: unknown): InputError {
  if (error instanceof InputError) return error;
  throw error;
}

const reasonOf = ({ fault }: InputError): string => [fault.place, fault.cause].filter(Boolean).join(': ');

/** Says what a recording or character holds, and what was assumed in reading it. */
export async function inspectFile(file: string, options: RecordingOptions = {}): Promise<Inspection> {
  const roles = await rolesOf(file);
  const character = roles === 'recording' ? undefined : await openCharacter(file).catch(refusal);
  const recording = roles === 'character' ? undefined : await openRecording(file, options).catch(refusal);
  const parts = [character, recording].filter((part) => part !== undefined);
  if (parts.every((part) => part instanceof InputError)) throw parts[0];
  return {
    version: 1,
    file,
    ...(recording instanceof InputError
      ? { notRecording: reasonOf(recording) }
      : recording && { recording: await summariseRecording(recording) }),
    ...(character instanceof InputError
      ? { notCharacter: reasonOf(character) }
      : character && { character: summariseCharacter(character) }),
    warnings: [...new Set(parts.flatMap((part) => (part instanceof InputError ? [] : part.warnings)))],
  };
}
