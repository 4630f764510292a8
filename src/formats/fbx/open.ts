import type { Recording, RecordingOptions } from '../../body/recording.js';
import type { Character } from '../../rig/character.js';
import type { ByteSource } from '../bytes.js';
import { readGltfCharacter } from '../gltf/character.js';
import { openGltfRecording } from '../gltf/recording.js';
import { readFbxAsset } from './read-asset.js';

export function readFbxCharacter(source: ByteSource, path: string, isDropped: boolean): Promise<Character> {
  return readGltfCharacter(source, path, (_source, _path, warn) => readFbxAsset(source, path, warn, isDropped));
}

export function openFbxRecording(source: ByteSource, options: RecordingOptions, path: string): Promise<Recording> {
  return openGltfRecording(source, path, options, readFbxAsset);
}
