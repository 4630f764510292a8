import { basename, extname } from 'node:path';
import { InputError } from '../../../errors.js';
import { LIMITS } from '../../../limits.js';
import { readWhole, refuseEmpty, type ByteSource } from '../../bytes.js';
import { addRoots, type SkeletonReport } from './add-root.js';
import { Edits } from './edits.js';
import { readLayer } from './layer.js';
import { Scanner } from './scanner.js';
import { Scene } from './scene.js';

const BYTE_ORDER_MARK = '\xef\xbb\xbf';

export interface Repair {
  /** The whole repaired file. */
  readonly pieces: Iterable<Uint8Array>;
  readonly skeletons: readonly SkeletonReport[];
  readonly warnings: readonly string[];
}

function refuseOtherFormats(file: string, head: string): void {
  if (/^(\xef\xbb\xbf)?\s*#usda\s/.test(head)) return;
  const text = `"${basename(file, extname(file))}-text.usda"`;
  let [cause, remedy] = ['it does not begin with "#usda"', 'Name a USD text file. "standin convert" takes avatars.'];
  if (head.startsWith('PXR-USDC')) {
    cause = 'it is binary USD, and only text can be repaired';
    remedy = `Turn it into text with OpenUSD's usdcat, or save it as .usda: usdcat "${file}" -o ${text}`;
  } else if (head.startsWith('PK\x03\x04')) {
    cause = 'it is a USDZ package, and only text can be repaired';
    remedy = `Unzip it, and turn its first file into text with OpenUSD's usdcat: usdcat FILE -o ${text}`;
  } else if (head.replaceAll('\0', '').includes('#usda') && head.includes('\0')) {
    [cause, remedy] = ['it is UTF-16, which USD does not read', 'Save it as UTF-8.'];
  }
  throw new InputError({ file, cause, remedy });
}

/** Gives each skeleton of a USD text file a root joint. All other bytes stay as they are. */
export async function repairUsd(source: ByteSource): Promise<Repair> {
  const file = source.name;
  const asText = (bytes: Uint8Array): string =>
    Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');
  refuseEmpty(source);
  refuseOtherFormats(file, asText(await source.read(0, 256)));
  const text = asText(await readWhole(source, LIMITS.usdTextBytes));
  const scanner = new Scanner(file, text, text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : 0);
  const layer = readLayer(scanner);
  const edits = new Edits(scanner);
  const reports = addRoots(scanner, new Scene(scanner, layer), edits);

  const flatten = 'merge them first with "usdcat --flatten".';
  if (reports.length === 0) {
    const remedy = layer.usesOtherFiles ? `It uses other files: ${flatten}` : 'Export it again with its skin.';
    throw new InputError({ file, cause: 'it holds no Skeleton prim', remedy });
  }
  const partial = layer.usesOtherFiles && reports.some(({ outcome }) => outcome === 'repaired');
  return {
    pieces: edits.result(),
    skeletons: reports.map((report) => ({ ...report, path: Buffer.from(report.path, 'latin1').toString() })),
    warnings: partial
      ? [`${file}: it uses other files, which stay as they are. If they hold its meshes or animations, ${flatten}`]
      : [],
  };
}
