import { stringify } from 'yaml';
import { z } from 'zod';
import { FPS_RANGE } from '../../body/recording.js';
import { InputError, messageOf } from '../../errors.js';
import { fileSource } from '../../formats/bytes.js';
import { checkSettings, readSettings } from '../../formats/settings-file.js';
import { lookSchema } from '../../protocol/show.js';

const VERSION = 1;

const seconds = z.number().min(0).optional();
const detailsSchema = z.object({
  /** Its size when it last opened. Another size has it checked. */
  bytes: z.number().optional(),
  date: z.string().optional(),
  seconds,
  start: seconds,
  end: seconds,
  /** How a recording is read. A layout's file is a key of the show's `files`. */
  options: z
    .object({
      fps: z.number().min(FPS_RANGE[0]).max(FPS_RANGE[1]),
      layout: z.string(),
      sides: z.enum(['auto', 'as-named', 'swapped']),
      animation: z.string(),
      bodyModel: z.string(),
    })
    .partial()
    .optional(),
});

const PARTS = {
  source: z.string(),
  character: z.string(),
  mirror: z.boolean(),
  publish: z.array(z.string()),
  bindings: z.record(z.string(), z.string()),
  look: lookSchema,
  /** By their paths in the folder. */
  files: z.record(z.string(), detailsSchema),
};

export type Details = z.infer<typeof detailsSchema>;
export type ShowSettings = { [Part in keyof typeof PARTS]?: z.infer<(typeof PARTS)[Part]> };

/** Each part is read by itself, so that a damaged one costs no other. Only a later version is refused. */
export async function readShowSettings(path: string, onDamage: (message: string) => void): Promise<ShowSettings> {
  const file = await fileSource(path)
    .then((source) => readSettings(source, z.looseObject({ version: z.int() }), 'a show'))
    .catch((error: unknown) => onDamage(messageOf(error)));
  if (!file) return {};
  if (file.value.version > VERSION) {
    const cause = `it is a show of version ${file.value.version}, and this Standin reads version ${VERSION}`;
    throw new InputError({ file: path, cause, remedy: 'Update Standin.' });
  }
  const parts = Object.entries(PARTS).flatMap(([part, schema]) => {
    try {
      const whole = z.object({ [part]: schema.optional() });
      return Object.entries(checkSettings(file.value, whole, file.complain));
    } catch (error) {
      onDamage(messageOf(error));
      return [];
    }
  });
  return Object.fromEntries(parts);
}

export function showSettingsText({ files, ...choices }: ShowSettings): string {
  const text = stringify({ version: VERSION, ...choices, files }, { lineWidth: 0, aliasDuplicateObjects: false });
  return `# A Standin show. Open it with: standin serve --show FOLDER\n${text}`;
}
