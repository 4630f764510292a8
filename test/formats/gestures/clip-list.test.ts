import { expect, it } from 'vitest';
import { memorySource } from '../../../src/formats/bytes.js';
import { readClipList } from '../../../src/formats/gestures/clip-list.js';

const read = (text: string, labelled = true) => readClipList(memorySource('clips.csv', text), { labelled });

it.each([
  'file,label,start,end\na b.txt,bow,0.5,2\nc.txt,7,,\n',
  '\uFEFF"Label", End ,File,note,Start\r\n"bow",2,a b.txt,"so, so",0.5\r\n\r\n,,,,\r\n7,,c.txt',
  'file;label;start;end\na b.txt;bow;0,5;2\nc.txt;7',
  'file\tlabel\tstart\tend\na b.txt\tbow\t.5\t2\nc.txt\t7\t\t',
  'sep=;\nClips, act one\nfile;label;start;end\na b.txt;bow;0,5;2\nc.txt;7',
])('reads the list %j', async (text) => {
  expect(await read(text)).toMatchObject([
    { file: 'a b.txt', label: 'bow', start: 0.5, end: 2 },
    { file: 'c.txt', label: '7', start: 0, end: Infinity },
  ]);
});

it('needs no labels to classify', async () => {
  expect(await read('file\na.txt', false)).toMatchObject([{ file: 'a.txt' }]);
});

it.each([
  ['', 'clips.csv: the list is empty'],
  ['file,label\n\n', 'clips.csv: the list is empty'],
  ['a.txt,bow\n', 'line 1: the header has no column "file"'],
  ['file\na.txt', 'line 1: the header has no column "label"'],
  ['file,label,label\na.txt,a,b', 'line 1: the header has two columns "label"'],
  ['file,label\n\na.txt,', 'line 3: the gesture has no name'],
  ['file,label\n,bow', 'line 2: the row names no file'],
  ['file,label\na.txt,bow,1,2', 'line 2: the row has 4 fields and the header 2'],
  ['file,label,start\na.txt,bow,soon', 'line 2: "start" cannot be "soon"'],
  ['file,label,start\na.txt,bow,-1', 'line 2: "start" cannot be "-1"'],
  ['file,label,start,end\na.txt,bow,2,1', 'line 2: the clip ends at 1 s, before its start at 2 s'],
  ['file,label\n"a.txt,bow', 'line 2: it is not valid CSV'],
])('says what is wrong with %j', async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

it('reads times in the unit of their column, and warns of a column that it does not know', async () => {
  const warnings: string[] = [];
  const source = memorySource('clips.csv', 'file,label,start_ms,End time [s],stop\na.txt,bow,500,2,3');
  expect(await readClipList(source, { labelled: true, onWarning: (text) => warnings.push(text) })).toMatchObject([
    { start: 0.5, end: 2 },
  ]);
  expect(warnings).toEqual([expect.stringContaining('the column "stop" is ignored')]);
});
