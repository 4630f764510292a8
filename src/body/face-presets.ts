import { clamp } from '../math/scalars.js';

/** 0 at `from`, 1 at `to`, and straight between. */
export const ramp = (from: number, to: number, value: number): number => clamp((value - from) / (to - from), 0, 1);

/** The share of a jaw's full travel that makes a full vowel. */
const SPOKEN_JAW = 0.7;
/** A VRM's emotions move the whole face, and may stop its blinks. So they start late, and brows alone give only part of one. */
const SMILE_ONSET = 0.3;
const BROW_ONSET = 0.5;
const BROW_SHARE = 0.5;

type WeightOf = (shape: string) => number;

const both = (of: WeightOf, shape: string): number => (of(`${shape}Left`) + of(`${shape}Right`)) / 2;
const blink = (of: WeightOf): number => Math.min(of('eyeBlinkLeft'), of('eyeBlinkRight'));
const open = (of: WeightOf): number => ramp(0, SPOKEN_JAW, of('jawOpen'));
const unrounded = (of: WeightOf): number => Math.max(0, 1 - of('mouthFunnel') - of('mouthPucker'));
const wide = (of: WeightOf): number => Math.min(1, both(of, 'mouthSmile') + both(of, 'mouthStretch'));

/**
 * Each VRM preset that a face can show: an ARKit shape that a character needs in order to do without it, and its weight
 * from ARKit's. VRM adds its expressions up, so the blinks sum to each eye's, and the vowels to at most 1.
 */
export const PRESETS_FROM_SHAPES: readonly (readonly [
  preset: string,
  shape: string,
  weight: (of: WeightOf) => number,
])[] = [
  ['blink', 'eyeBlinkLeft', blink],
  ['blinkLeft', 'eyeBlinkLeft', (of) => of('eyeBlinkLeft') - blink(of)],
  ['blinkRight', 'eyeBlinkRight', (of) => of('eyeBlinkRight') - blink(of)],
  ['aa', 'jawOpen', (of) => open(of) * unrounded(of) * (1 - wide(of) * (1 - open(of)))],
  ['ee', 'jawOpen', (of) => open(of) * unrounded(of) * wide(of) * (1 - open(of))],
  ['ih', 'jawOpen', (of) => (1 - open(of)) * unrounded(of) * both(of, 'mouthStretch')],
  ['oh', 'mouthFunnel', (of) => of('mouthFunnel')],
  ['ou', 'mouthPucker', (of) => of('mouthPucker')],
  ['happy', 'mouthSmileLeft', (of) => ramp(SMILE_ONSET, 1, both(of, 'mouthSmile'))],
  ['surprised', 'browInnerUp', (of) => BROW_SHARE * ramp(BROW_ONSET, 1, of('browInnerUp'))],
  [
    'angry',
    'browDownLeft',
    (of) => BROW_SHARE * ramp(BROW_ONSET, 1, Math.min(of('browDownLeft'), of('browDownRight'))),
  ],
  ['lookLeft', 'eyeLookOutLeft', (of) => of('eyeLookOutLeft')],
  ['lookRight', 'eyeLookOutRight', (of) => of('eyeLookOutRight')],
  ['lookUp', 'eyeLookUpLeft', (of) => both(of, 'eyeLookUp')],
  ['lookDown', 'eyeLookDownLeft', (of) => both(of, 'eyeLookDown')],
];
