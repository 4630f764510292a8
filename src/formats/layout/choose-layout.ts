import { existsSync } from 'node:fs';
import { LAYOUTS } from '../../body/layouts.js';
import { InputError, suggestName } from '../../errors.js';
import type { LayoutChoice } from '../../recognise/points/context.js';
import { fileSource } from '../bytes.js';

/** Resolves `--layout`: a tracker's name, or the path of a layout file. */
export async function chooseLayout(option: string | undefined): Promise<LayoutChoice> {
  if (option === undefined) return {};
  const plain = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, '');
  const layout = LAYOUTS.find(({ name }) => plain(name) === plain(option).replace(/^(zed|coco)18$/, 'openpose18'));
  if (layout) return { layout };
  if (!existsSync(option)) {
    const cause = `--layout ${option} is neither a known layout nor a file`;
    throw new InputError({
      cause,
      remedy: suggestName(
        option,
        LAYOUTS.map(({ name }) => name),
      ),
    });
  }
  return (await import('./layout-file.js')).readLayoutFile(await fileSource(option));
}
