// The words that riggers and trackers use for the parts of a body.
import type { FINGERS, Side } from './joints.js';

export type Finger = (typeof FINGERS)[number];

/** The first that matches counts, so the longer phrases come first. */
// prettier-ignore
const PARTS = [
  ['palm', /inhand|carpal(?<!thumb.*)|palm|fingerbase/],
  ['thumb', /thumb|親指/], ['index', /index|人差?指/], ['middle', /middle|mid(finger|$)|中指/],
  ['ring', /(^|hand|finger|f|bip|base)ring|薬指/], ['little', /little|pinky|pinkie|small|小指/],
  ['finger', /finger/],
  ['toe', /toe|ball$|つま先/], ['foot', /foot|ankle|足首/], ['hand', /hand(?!le)|wrist|手首/],
  ['forearm', /forearm|low(er)?arm|armlower|elbow|radius|ひじ/],
  ['collar', /collar|clavicle/], ['shoulder', /shoulder|shldr|肩/], ['arm', /arm(?!at|ou?r)|humerus|腕/],
  ['shin', /low(er)?leg|leglower|shin|calf|knee|tibia|ひざ/], ['thigh', /up(per)?leg|legupper|thigh|femur/],
  ['eye', /eye$|^目$/], ['jaw', /jaw$/], ['head', /head$|^頭$/], ['neck', /neck|^首$/],
  ['hips', /hips?$|pelvis$/], ['tail', /(?<!pony|twin|pig)tail/],
] as const;

export type Part = (typeof PARTS)[number][0];

/** What a joint's name says about it. */
export interface NameHint {
  readonly side?: Side;
  readonly part?: Part;
  /** Its words in one, in lower case, without its side and numbers. */
  readonly phrase: string;
  /** It takes a share of a limb's twist. */
  readonly twist: boolean;
  /** It is no part of the body: a control, the tip of a chain, cloth. */
  readonly helper: boolean;
}

const SIDE_WORDS: Readonly<Record<Side, RegExp>> = { left: /^(l|lf|lft|left|左)$/, right: /^(r|rt|rgt|right|右)$/ };
const HELPER_WORD = /^(ik|pole|target|ctrl|mch|end|endsite|nub|tip|top|leaf|null|socket|dummy|sec|hair|skirt)$/;
/** A side that is written without a break before its part, as in "lfemur" or "LEFTHAND". */
const JOINED_SIDE =
  /^(left|right|[左右]|[lr](?=hand|wri|foot|ank|heel|toe|femur|tibia|humerus|radius|clav|collar|sh|thigh|thumb|fore|up|elb|kne|hip))/;

/** "JointType_HandTipLeft2" gives joint, type, hand, tip, left, 2. */
export function wordsOf(name: string): string[] {
  const spaced = name.slice(-200).replace(/([a-z])([A-Z])|([A-Z])([A-Z][a-z])/g, '$1$3 $2$4');
  return spaced.toLowerCase().match(/\p{L}+|\d+/gu) ?? [];
}

export function readName(name: string): NameHint {
  const words = wordsOf(name.slice(name.lastIndexOf(':') + 1))
    .flatMap((word) => word.split(JOINED_SIDE))
    .filter((word) => /\D/.test(word));
  const sideOf = (word: string): Side | undefined =>
    SIDE_WORDS.left.test(word) ? 'left' : SIDE_WORDS.right.test(word) ? 'right' : undefined;
  const phrase = words.filter((word) => !sideOf(word) && !/^(joint|jnt|bone|bind)$/.test(word)).join('');
  return {
    // Blender's "PalmR.L" is the left ring finger's.
    side: words.map(sideOf).findLast(Boolean),
    // MakeHuman bridges the gap before a joint with a dummy that it names "__" and that joint's name.
    part: name.startsWith('__') ? undefined : PARTS.find(([, pattern]) => pattern.test(phrase))?.[0],
    phrase,
    twist: /twist|roll|捩/.test(phrase),
    helper: words.some((word) => HELPER_WORD.test(word)),
  };
}
