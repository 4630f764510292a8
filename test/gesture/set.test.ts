import { expect, it } from 'vitest';
import { createBody } from '../../src/body/body.js';
import { Classifier } from '../../src/gesture/classifier.js';
import { countOf } from '../../src/gesture/movement.js';
import { addExample, EMPTY_SET, listGestures, removeGesture, type TimedBody } from '../../src/gesture/set.js';
import { ARMS, durationOf, hold, MOVES, padded, perform, repeat, rest, teach } from '../support/gestures.js';

const exampleOf = (bodies: TimedBody[]) => addExample(EMPTY_SET, 'x', bodies).examples[0];

it('adds and removes gestures without changing the set that it was given', () => {
  const first = teach();
  const second = removeGesture(addExample(first, 'flap', perform(MOVES.flap)), 'point');
  expect(listGestures(first).map(({ examples }) => examples)).toEqual([1, 1, 1, 1]);
  expect(listGestures(second)).toEqual([
    { name: 'swipe', examples: 1 },
    { name: 'swipe-back', examples: 1 },
    { name: 'flap', examples: 2 },
  ]);
  expect(() => removeGesture(second, 'flip')).toThrow('the set has no gesture "flip". Did you mean "flap"?');
});

it.each([0, 0.004, 0.02])('leaves out the idle ends of an example with %s m of jitter', (noise) => {
  const { duration } = exampleOf(perform([...rest(3), ...MOVES.swipe, ...rest(2)], { noise }));
  expect(Math.abs(duration - durationOf(MOVES.swipe))).toBeLessThan(0.3);
});

it('keeps an example small, whatever its rate and length', () => {
  expect(countOf(exampleOf(perform(MOVES.flap, { rate: 240 })).postures)).toBe(32);
  expect(countOf(exampleOf(perform(repeat(20, MOVES.flap))).postures)).toBe(150);
});

it('takes three frames, and refuses fewer or frames that show nobody', () => {
  const bodies = perform(MOVES.flap);
  expect(countOf(exampleOf(bodies.slice(0, 3)).postures)).toBe(3);
  expect(() => exampleOf(bodies.slice(0, 2))).toThrow('in 2 frames, and a gesture needs at least 3');
  expect(() => exampleOf(bodies.map(({ time }) => ({ time, body: createBody() })))).toThrow('in 0 frames');
});

it.each(['', ' ', ' wave', 'two\nlines', 'x'.repeat(101)])('refuses the name %j', (name) => {
  expect(() => addExample(EMPTY_SET, name, perform(MOVES.flap))).toThrow(/name/);
});

it('classifies clips, and rejects an unknown one unless it is closed', () => {
  const classifier = new Classifier(removeGesture(teach(), 'point').examples);
  const clips = Object.values(MOVES).map((steps) => exampleOf(perform(steps, { speed: 3, heading: 70, size: 0.8 })));
  expect(clips.map((clip) => classifier.classify(clip))).toEqual(['swipe', 'swipe-back', 'none', 'flap']);
  expect(classifier.classify(exampleOf(perform(padded([]))))).toBe('none');
  expect(classifier.classify(clips[2], true)).not.toBe('none');
});

it('classifies still poses', () => {
  const still = (heading: number) =>
    Object.entries(ARMS).map(([name, arm]) => ({
      ...exampleOf(perform(hold(arm, 2), { heading }).slice(20, 60 + heading / 9)),
      name,
    }));
  const classifier = new Classifier(still(0).slice(0, 3));
  expect(still(90).map((clip) => classifier.classify(clip))).toEqual(['level', 'forearmsUp', 'overhead', 'none']);
});
