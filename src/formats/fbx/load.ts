// Runs three.js's FBXLoader outside a browser.
import { LoadingManager, Texture, type Group, type Loader } from 'three';
import { FBXLoader } from 'three/addons/loaders/FBXLoader.js';
import { messageOf } from '../../errors.js';
import { readWhole, startsWith, type ByteSource } from '../bytes.js';
import { damaged } from '../gltf/json.js';
import { readText } from '../text.js';
import { BINARY_MAGIC, checkBinary, checkVersion } from './check.js';

export interface LoadedFbx {
  /** Each object's `matrix` is as the file has it. A texture's `userData.file` is a file's name, or a URL of its bytes. */
  readonly top: Group;
  readonly isZUp: boolean;
  /** To one of the file's units. */
  readonly metres: number;
}

/** The loader takes text only as UTF-8, and finds its way by the tabs that exporters indent with. */
async function contentOf(source: ByteSource): Promise<Uint8Array> {
  const bytes = await readWhole(source);
  if (startsWith(bytes, BINARY_MAGIC)) {
    checkBinary(bytes, source.name);
    return bytes;
  }
  const text = await readText(source);
  checkVersion(Number(/FBXVersion: (\d+)/.exec(text)?.[1] ?? Infinity), source.name);
  if (!/^Connections:[^]*^\}/m.test(text.slice(text.lastIndexOf('\nConnections:'))))
    throw damaged(source.name, undefined, 'it is cut short');
  const indent = /^ +(?=FBXHeaderVersion)/m.exec(text)?.[0];
  return Buffer.from(indent ? text.replace(/^ +/gm, (spaces) => '\t'.repeat(spaces.length / indent.length)) : text);
}

export async function loadFbx(source: ByteSource): Promise<LoadedFbx> {
  const content = new Uint8Array(await contentOf(source));
  const load = (file: string): Texture => Object.assign(new Texture(), { userData: { file } });
  const manager = new LoadingManager().addHandler(/./, { load, setPath: () => {} } as unknown as Loader);
  // It sizes cameras by the window, and reports only to the console. No other code runs before these are put back.
  const [before, reports] = [{ ...console }, [] as unknown[]];
  const hasWindow = 'window' in globalThis;
  if (!hasWindow) Object.assign(globalThis, { window: { innerWidth: 1, innerHeight: 1 } });
  console.warn = console.error = (report: unknown): void => void reports.push(report);
  try {
    const top = new FBXLoader(manager).parse(content.buffer, '');
    const centimetres = Number(top.userData.unitScaleFactor) || 1;
    return { top, isZUp: reports.some((report) => String(report).includes('Z-UP')), metres: centimetres / 100 };
  } catch (fault) {
    throw damaged(source.name, undefined, `it cannot be read as FBX (${messageOf(fault).slice(0, 200)})`);
  } finally {
    Object.assign(console, before);
    if (!hasWindow) Reflect.deleteProperty(globalThis, 'window');
  }
}
