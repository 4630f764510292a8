// How commands write their files: whole or not at all, through links, and with nothing left behind.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, symlinkSync, utimesSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { mapRecording } from '../../src/batch/map-recording.js';
import { demoRecording } from '../../src/body/demo.js';
import { OUTPUT_EXTENSIONS } from '../../src/formats/open-writer.js';
import { makeFolderFor, writeWholeFile } from '../../src/formats/output-file.js';
import { TakeFile } from '../../src/formats/ros2bag/take-file.js';
import { writeTextures } from '../../src/formats/usd/textures.js';
import { toSkeletonMessage } from '../../src/protocol/skeleton.js';
import { run, scratchFolder, STANDIN } from '../support/command.js';
import { needTool, ROOT } from '../support/needs.js';
import { elbowsCast, framesOf, person, writeScratch } from '../support/performing.js';
import { eventually } from '../support/service.js';
import { onHinge } from './hinge.js';

const draftsIn = (folder: string) => readdirSync(folder).filter((name) => name.endsWith('.part'));
const writeText = (path: string, text = 'new', options = {}) =>
  writeWholeFile(path, (sink) => sink.write(text), options);

const SLOWLY = ['--resample', '10000'];

function longTake(name = 'take') {
  const messages = framesOf(200, 1, () => [person()]).map((frame) => JSON.stringify(toSkeletonMessage(frame)));
  return writeScratch(`${name}.jsonl`, messages.join('\n'));
}

/** An export that would take minutes. A GLB is written at the end, so that nothing but a signal interrupts the work. */
async function longExport(output: string) {
  const child = spawn(process.execPath, [STANDIN, 'map', longTake(), ...SLOWLY, ...onHinge(), '-o', output]);
  const exited = once(child, 'exit');
  onTestFinished(() => void child.kill('SIGKILL'));
  await eventually(() => expect(draftsIn(dirname(output))).toHaveLength(1));
  return { kill: (signal: NodeJS.Signals) => (child.kill(signal), exited) };
}

test.for([
  ['SIGINT', 130],
  ['SIGTERM', 143],
] as const)('an export that %s interrupts leaves the earlier file whole, and no other', async ([signal, code]) => {
  const folder = scratchFolder();
  const output = writeScratch('clip.glb', 'earlier', folder);
  expect(await (await longExport(output)).kill(signal)).toEqual([code, null]);
  expect([readdirSync(folder), readFileSync(output, 'utf8')]).toEqual([['clip.glb'], 'earlier']);
});

test("a terminal that closes leaves none of the threads' drafts, and no crash", async (context) => {
  const folder = scratchFolder();
  const inTerminal = `
import os, pty, sys, time
pid, terminal = pty.fork()
if pid == 0: os.execv(sys.argv[1], sys.argv[1:])
while len(os.listdir(sys.argv[-1])) < 2: time.sleep(0.02)
os.close(terminal)
print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))`;
  const command = [STANDIN, 'map', longTake('a'), longTake('b'), ...SLOWLY, ...onHinge(), '--jobs', '2', '-o', folder];
  const { stdout } = await run(needTool(context, 'python'), ['-c', inTerminal, process.execPath, ...command]);
  expect([stdout, readdirSync(folder)]).toEqual(['129\n', []]);
});

test("the next export removes a killed one's draft, and leaves a running one's", async () => {
  const folder = scratchFolder();
  const output = writeScratch('clip.glb', 'earlier', folder);
  const running = await longExport(output);
  const [draft] = draftsIn(folder);
  await writeText(join(folder, 'a.csv'));
  expect(await running.kill('SIGKILL')).toEqual([null, 'SIGKILL']);
  expect([draftsIn(folder), readFileSync(output, 'utf8')]).toEqual([[draft], 'earlier']);

  const [another, stale, theirs] = ['.a.csv.00000000-1-0-0123abcd.part', '.a.csv.0123abcd.part', '.film.mp4.part'];
  for (const name of [another, stale, theirs]) writeScratch(name, '', folder);
  for (const name of [stale, theirs]) utimesSync(join(folder, name), 0, 0);
  await eventually(async () => {
    await writeText(join(folder, 'a.csv'));
    expect(draftsIn(folder)).toEqual([another, theirs]);
  });
});

test('with no room for a file of any format, the earlier one stays whole', async () => {
  const folder = scratchFolder();
  const outputs = OUTPUT_EXTENSIONS.map((extension) => writeScratch(`clip${extension}`, 'earlier', folder));
  const from = (module: string) => JSON.stringify(join(ROOT, 'dist', module));
  const script = `
import { runJob } from ${from('batch/job.js')};
import { loadCast } from ${from('stage/cast.js')};
const [stand, mannequin] = [await loadCast(), await loadCast({ character: 'mannequin' })];
for (const output of process.argv.slice(1))
  await runJob({ input: 'demo', output, mapOptions: { end: 2 } }, output.endsWith('.vrma') ? mannequin : stand)
    .catch(({ name, message }) => console.log(name, message));`;
  // A limit on file size fails a write part of the way, as a full disk does.
  const limited = (...args: string[]) => run('sh', ['-c', 'ulimit -f 4 && exec "$@"', 'sh', process.execPath, ...args]);
  const refusal = (output: string) => `${output}: it cannot be written (EFBIG). Write elsewhere.`;
  const { stdout } = await limited('--input-type=module', '-e', script, ...outputs);
  expect(stdout.trim().split('\n')).toEqual(outputs.map((output) => `InputError ${refusal(output)}`));
  const { code, stderr } = await limited(STANDIN, 'map', 'demo', ...onHinge(), '--end', '2', '-o', outputs[0]);
  expect([code, stderr.split('\n').at(-2)]).toEqual([1, `error: ${refusal(outputs[0])}`]);
  expect(readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'))).toEqual(
    outputs.map(() => 'earlier'),
  );
});

test('a link stays, and the file that it leads to is written, though it is not there yet', async () => {
  const [here, there] = [scratchFolder(), scratchFolder()];
  chmodSync(writeScratch('old.csv', 'earlier', there), 0o600);
  mkdirSync(join(there, 'inner'));
  const links = {
    'a.csv': join(there, 'old.csv'),
    'b.csv': 'c.csv',
    'c.csv': 'folder/../new.csv',
    'd.mcap': join(there, 'take.mcap'),
    'e.usda': join(there, 'layer.usda'),
    folder: join(there, 'inner'),
    clips: join(there, 'clips'),
    'loop.csv': 'loop.csv',
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(here, name));
  await mapRecording(demoRecording(), await elbowsCast(), join(here, 'a.csv'), { end: 0 });
  await writeText(join(here, 'b.csv'));
  makeFolderFor(join(here, 'clips/a.csv'));
  await (await TakeFile.create(join(here, 'd.mcap'), Buffer.of(1))).close();
  await writeTextures(join(here, 'e.usda'), new Map([[{ bytes: Buffer.of(1) }, 'e_textures/skin.png']]));
  await expect(writeText(join(here, 'loop.csv'))).rejects.toThrow(/loop.csv: it cannot be written/);
  await expect(writeText(join(here, 'folder'))).rejects.toThrow(/it is a folder/);

  expect(readdirSync(here).filter((name) => !lstatSync(join(here, name)).isSymbolicLink())).toEqual(['e_textures']);
  expect(readdirSync(there)).toEqual(['clips', 'e_textures', 'inner', 'new.csv', 'old.csv', 'take.mcap']);
  expect(readFileSync(join(there, 'old.csv'), 'utf8')).toMatch(/^time,/);
  expect(lstatSync(join(there, 'old.csv')).mode & 0o777).toBe(0o600);

  await writeText(join(here, 'b.csv'), "a show's own", { replacesLink: true });
  expect([lstatSync(join(here, 'b.csv')).isFile(), readFileSync(join(there, 'new.csv'), 'utf8')]).toEqual([
    true,
    'new',
  ]);
});

test('a named pipe stays one, and a name of the greatest length can be written', async () => {
  const [pipe, long] = ['pipe.csv', `${'界'.repeat(83)}.csv`].map((name) => join(scratchFolder(), name));
  execFileSync('mkfifo', [pipe]);
  const [heard] = await Promise.all([readFile(pipe, 'utf8'), writeText(pipe), writeText(long)]);
  expect([heard, lstatSync(pipe).isFIFO(), readFileSync(long, 'utf8')]).toEqual(['new', true, 'new']);
});
