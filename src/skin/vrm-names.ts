import { HUMAN_BONES, type HumanBone } from '../rig/human-bones.js';

/** VRM 1.0's preset expressions, each with its name in VRM 0.x and in the VMC protocol. */
export const EXPRESSION_PRESETS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    neutral: 'Neutral',
    happy: 'Joy',
    angry: 'Angry',
    sad: 'Sorrow',
    relaxed: 'Fun',
    surprised: 'Surprised',
    aa: 'A',
    ih: 'I',
    ou: 'U',
    ee: 'E',
    oh: 'O',
    blink: 'Blink',
    blinkLeft: 'Blink_L',
    blinkRight: 'Blink_R',
    lookUp: 'LookUp',
    lookDown: 'LookDown',
    lookLeft: 'LookLeft',
    lookRight: 'LookRight',
  }),
);

const PRESETS_BY_ANY_NAME = new Map(
  [...EXPRESSION_PRESETS].flatMap(([preset, old]) =>
    [preset, old].map((name) => [name.toLowerCase(), preset] as const),
  ),
);

/** VRM 1.0's name for a preset of either version, in any letter case. Other names stay as they are. */
export function expressionName(name: string): string {
  return PRESETS_BY_ANY_NAME.get(name.toLowerCase()) ?? name;
}

/** A bone's name in VRM 0.x and, capitalised, in Unity. They count the thumb's bones from "proximal". */
export function oldBoneName(bone: HumanBone): string {
  return bone.replace('ThumbProximal', 'ThumbIntermediate').replace('ThumbMetacarpal', 'ThumbProximal');
}

export const BONES_BY_OLD_NAME: ReadonlyMap<string, HumanBone> = new Map(
  HUMAN_BONES.map((bone) => [oldBoneName(bone), bone]),
);
