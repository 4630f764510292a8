import { expect, test } from 'vitest';
import { evaluate } from '../../../src/formats/urdf/xacro/expression.js';

const names = new Map(Object.entries({ side: 'left', n: 3 }));

test.for([
  ['-2**2', -4],
  ['2**-1', 0.5],
  ['2**3**2', 512],
  ['1--n-+1', 3],
  ['12/2/3', 2],
  ['-7 // 2', -4],
  ['-7 % 3', 2],
  ['1e-3*.5 + 1.', 1.0005],
  ['1 < n < 2', false],
  ['not n == 2 and True', true],
  ['0 or side', 'left'],
  ["1 if side == 'left' else missing", 1],
  ["side not in ['left', 'right']", false],
  ["'ef' in side", true],
  ['side is not None', true],
  ["side[0] + side[-2:] + str(n) + '1'", 'lft31'],
  ["float('1 2.5'.split()[1])", 2.5],
  ['math.radians(180) == pi', true],
  ['round(2.5) + max([1, 2]) + min(4, 5)', 8],
  ["dict(a=1, b=n)['b']", 3],
  ["'%s_%d' % (side, n)", 'left_3'],
  ["'%03d|%-5s|%5.2f|%+g|%d%%' % (-n, side, pi, 0.5, 7.9)", '-03|left | 3.14|+0.5|7%'],
  ["'link_%s' % side", 'link_left'],
  ['(1, 2)[1] * (n)', 6],
] as const)('%s is what Python makes of it', ([source, value]) => {
  expect(evaluate(source, names)).toBe(value);
});

test.for([
  ['1 +', /ends too early/],
  ['1 2', /"2" is not expected/],
  ['n / 0', /divides by zero/],
  ['side * 2', /"left" is not a number/],
  ['side.constructor', /is not known/],
  ['constructor', /is not defined/],
  ['('.repeat(1000), /limit/],
] as const)('bad expression %# is refused', ([source, message]) => {
  expect(() => evaluate(source, names)).toThrow(message);
});
