import { expect, test } from 'vitest';
import { readParameterFiles } from '../../../src/links/ros2/parameter-files.js';
import { writeScratch } from '../../support/performing.js';

const fileOf = (yaml: string) => ['--params-file', writeScratch('parameters.yaml', yaml)];
const read = (...words: string[]) => Object.fromEntries(readParameterFiles(['--ros-args', ...words], '/show/standin'));

test.for([
  ['/show/standin', true],
  ['show/standin', true],
  ['/**', true],
  ['/**/standin', true],
  ['/**/show/standin', true],
  ['/*/standin', true],
  ['/show/*', true],
  ['/*', false],
  ['/show', false],
  ['/show/other', false],
  ['/show/standin/inner', false],
] as const)('parameters under %s are for /show/standin: %s', ([key, applies]) => {
  expect(read(...fileOf(`${key}: { ros__parameters: { mirror: on } }`))).toEqual(applies ? { mirror: true } : {});
});

test('a namespace may be a level of its own', () => {
  expect(read(...fileOf('show: { standin: { ros__parameters: { world_frame: "" } } }'))).toEqual({ world_frame: '' });
});

test('the last word on a parameter holds', () => {
  const [first, second] = ['a: 1, b: 1, c: 1, d: 1', 'b: 2'].map((values) =>
    fileOf(`/show/standin: { ros__parameters: { ${values} } }`),
  );
  const later = ['-p', 'c:=3', '--param', 'standin:d:=3', '-p', 'other:a:=3'];
  expect(read('-p', 'a:=0', ...first, ...second, ...later)).toEqual({ a: 1, b: 2 });
});
