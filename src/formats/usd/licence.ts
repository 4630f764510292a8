import type { Avatar } from '../gltf/avatar.js';
import type { Data } from './text.js';

const isText = (value: unknown): value is string => typeof value === 'string';

/** A JSON object as a USD dictionary. What is nested in it stays JSON. */
function dictionaryOf(fields: unknown, ...without: string[]): Record<string, Data> {
  const entries = typeof fields === 'object' && fields !== null ? Object.entries(fields) : [];
  return Object.fromEntries(
    entries
      .filter(([key, value]) => key !== '' && value !== null && !without.includes(key))
      .map(([key, value]: [string, unknown]): [string, Data] => {
        if (isText(value) || typeof value === 'number' || typeof value === 'boolean') return [key, value];
        return [key, Array.isArray(value) && value.every(isText) ? value : JSON.stringify(value)];
      }),
  );
}

/** Who made an avatar and what they allow, under the file's own field names. */
export function licenceOf({ json, vrm }: Avatar): Record<string, Data> {
  const sections = {
    // The two fields left out are indices of the thumbnail.
    vrmMeta: dictionaryOf(vrm?.data.meta, 'texture', 'thumbnailImage'),
    // Sketchfab and others put the author and the licence in `extras`.
    gltfExtras: dictionaryOf(json.asset.extras),
    xmp: dictionaryOf(json.extensions?.KHR_xmp_json_ld),
  };
  const meta = sections.vrmMeta;
  const copyright = [json.asset.copyright, meta.copyrightInformation].find((text) => isText(text) && text !== '');
  return {
    ...(isText(copyright) && { copyright }),
    ...Object.fromEntries(Object.entries(sections).filter(([, fields]) => Object.keys(fields).length > 0)),
  };
}
