import { spawn } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { expect, onTestFinished, test } from 'vitest';
import { poseFigure } from '../../src/body/figure.js';
import { newDraftOf, newScratchPath } from '../../src/formats/drafts.js';
import { lockShow } from '../../src/live/show/lock.js';
import { unbundle } from '../links/vmc/osc.js';
import { armUrdf, bending, TRIANGLE } from '../live/files.js';
import { scratchFolder } from '../support/command.js';
import { ROOT } from '../support/needs.js';
import { bendingRightElbow, person, writeScratch } from '../support/performing.js';
import { eventually, serve } from '../support/service.js';

const characterOf = async ({ url }: { url: string }) => (await fetch(`${url}/api/character`)).json() as Promise<any>;
const namesIn = (items: { name: string }[]) => items.map(({ name }) => name).sort();

function copyOfFixture() {
  const folder = join(scratchFolder(), 'show');
  cpSync(join(ROOT, 'test/release/second/show'), folder, { recursive: true });
  return folder;
}

// The fixture is never made again or edited: later releases must open it as it is.
test('a version 1 show opens whole, in one service at a time', async () => {
  const folder = copyOfFixture();
  const service = await serve(['--show', folder]);
  expect(await service.status()).toMatchObject({
    source: 'takes/bow.mcap',
    playback: { start: 0.1, end: 0.4 },
    character: 'arm.urdf',
    mirror: true,
    gestures: { known: expect.arrayContaining([expect.objectContaining({ name: 'flap', action: 'freeze' })]) },
    show: { look: { background: '00b140', view: '0,5,2,0.8' }, saved: true },
    problems: [],
  });
  const { mapping, warnings } = await characterOf(service);
  expect([mapping.rules[0].joint, mapping.examples.poses.length, warnings]).toEqual(['a', 2, []]);

  const link = join(scratchFolder(), 'link');
  symlinkSync(folder, link);
  await expect(serve(['--show', link])).rejects.toThrow(`another Standin (process ${service.child.pid}) has this show`);
  cpSync(folder, `${folder}-copy`, { recursive: true });
  (await lockShow(`${folder}-copy`))();
});

test("macOS's lock, which is a file, holds as long as its process and no longer", async () => {
  const folder = scratchFolder();
  const script = `await (await import(process.argv[1])).lockShow(process.argv[2], 'darwin'); console.log(); process.stdin.resume()`;
  const holder = spawn(process.execPath, [
    '--input-type=module',
    '-e',
    script,
    join(ROOT, 'dist/live/show/lock.js'),
    folder,
  ]);
  onTestFinished(() => void holder.kill('SIGKILL'));
  await once(holder.stdout, 'data');
  await expect(lockShow(folder, 'darwin')).rejects.toThrow(`process ${holder.pid}`);
  holder.kill('SIGKILL');
  await once(holder, 'exit');
  (await lockShow(folder, 'darwin'))();
});

test('each damaged or missing file of a show is named, the rest opens, and no choice is forgotten', async () => {
  const folder = copyOfFixture();
  const settings = join(folder, 'show.yaml');
  writeFileSync(settings, readFileSync(settings, 'utf8').replace('mirror: true', 'mirror: 7'));
  for (const file of ['gestures.json', 'mappings/arm.urdf.yaml', 'takes/torn.mcap'])
    writeFileSync(join(folder, file), '{[');
  rmSync(join(folder, 'takes/bow.mcap'));
  const service = await serve(['--show', folder]);
  await eventually(async () =>
    expect((await service.status()).problems.map(({ message }: any) => message).join('\n')).toMatch(
      /^(?=[^]*show.yaml, line \d+: "mirror")(?=[^]*gestures.json)(?=[^]*arm.urdf.yaml)(?=[^]*torn.mcap)(?=[^]*bow.mcap)/,
    ),
  );
  expect(await service.command({ type: 'mirror', on: true })).toMatchObject({ source: 'ws', character: 'arm.urdf' });
  expect(readFileSync(settings, 'utf8')).toMatch(/source: takes\/bow.mcap[^]*flap: freeze/);
  expect(readFileSync(join(folder, 'gestures.json.damaged'), 'utf8')).toBe('{[');

  writeFileSync(settings, 'version: 2');
  await expect(serve(['--show', folder])).rejects.toThrow(/version 2.*Update Standin/);
});

test('what flags name is copied in, once, and opens after kill -9 and a move with the originals gone', async () => {
  const [own, place] = [scratchFolder(), scratchFolder()];
  mkdirSync(join(own, 'meshes'));
  writeScratch('meshes/base.stl', TRIANGLE, own);
  const flags = [
    writeScratch('bend.jsonl', bending(), own),
    '--character',
    writeScratch('arm.urdf', armUrdf('meshes/base.stl'), own),
  ];
  let killed = 0;
  for (const gain of [2, undefined]) {
    const service = await serve([...flags, '--show', join(place, 'a'), '--bind', 'clap=record']);
    const { mapping } = await characterOf(service);
    const chains = mapping.solver.chains.map((chain: object) => ({ ...chain, gain }));
    if (gain) await service.command({ type: 'mapping', changes: { solver: { ...mapping.solver, chains } } });
    service.child.kill('SIGKILL');
    await service.exited;
    killed = service.child.pid!;
  }
  rmSync(own, { recursive: true });
  renameSync(join(place, 'a'), join(place, 'b'));
  const left = [
    newScratchPath(),
    ...['show.yaml', 'mappings/a.yaml'].map((key) => newDraftOf(join(place, 'b', key))),
  ].map((path) => path.replace(`-${process.pid}-`, `-${killed}-`));
  for (const path of left) writeFileSync(path, '');
  const service = await serve(['--show', join(place, 'b')]);
  await eventually(() => expect(left.filter(existsSync)).toEqual([]));
  const status = await service.status();
  expect(status).toMatchObject({ source: 'bend.jsonl', character: 'arm.urdf', problems: [] });
  expect(namesIn(status.show.items)).toEqual(['arm.urdf', 'bend.jsonl']);
  expect(status.gestures.known).toContainEqual(expect.objectContaining({ name: 'clap', action: 'record' }));

  await service.command({ type: 'manual', values: { b: 0.5 } });
  expect(await service.command({ type: 'assign', chain: 'a', follows: 'left_leg' })).toMatchObject({ manual: true });
  expect(await characterOf(service)).toMatchObject({
    warnings: [],
    mapping: { solver: { chains: [{ follows: 'left_leg', gain: 2 }] } },
  });
});

test('a zip brings a robot with its meshes, a namesake is kept, and what is of no use alone is told why', async () => {
  const folder = scratchFolder();
  const service = await serve(['ws', '--show', join(folder, 'show')]);
  const files = {
    'pkg/urdf/arm.urdf': armUrdf(),
    'pkg/meshes/base.stl': TRIANGLE,
    'pkg/README.md': 'An arm',
    '../../../out.stl': TRIANGLE,
  };
  const zip = zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)])));
  expect(await service.drop('arm.zip', zip)).toMatchObject({ code: 200, character: 'arm.urdf' });
  expect((await characterOf(service)).warnings).toEqual([]);
  expect(readdirSync(folder)).toEqual(['show']);

  for (const speed of [0.5, 0.5]) expect((await service.drop('bend.jsonl', bending(speed))).notes).toEqual([]);
  const second = await service.drop('bend.jsonl', bending(0.7));
  expect(second).toMatchObject({ source: 'bend.jsonl', notes: ['The earlier bend.jsonl is kept as bend-2.jsonl.'] });
  expect(readFileSync(join(folder, 'show/recordings/bend-2.jsonl'), 'utf8')).toBe(bending(0.5));

  expect((await service.drop('base.stl', TRIANGLE)).message).toMatch(/^base.stl: it is a mesh.*together with/);
  expect((await service.drop('me.svg', '<svg/>')).message).toMatch(/^me.svg: it is an image/);
  expect((await service.drop('torn.zip', zip.subarray(0, 50))).message).toMatch(/^torn.zip: it cannot be unpacked/);
  const set = readFileSync(join(ROOT, 'test/release/second/show/gestures.json'));
  expect(namesIn((await service.drop('saved.json', set)).gestures.known)).toContain('flap');
  expect(readdirSync(join(folder, 'show/.incoming'))).toEqual([]);

  const frames = await fetch(`${service.url}/api/take?name=clip.mp4`, {
    method: 'POST',
    headers: { 'content-type': 'application/octet-stream' },
    body: bending(),
  });
  expect(await frames.json()).toMatchObject({ source: 'takes/clip.mcap', playback: { duration: 2, playing: true } });
});

test('an empty take is not kept, a failed save is not called kept, and a raw performer who has gone is lost', async () => {
  const folder = scratchFolder();
  const service = await serve(['ws', '--raw', '--show', folder]);
  await service.command({ type: 'record' });
  expect(await service.command({ type: 'record' })).toMatchObject({
    show: { items: [] },
    problems: [{ message: expect.stringContaining('no take to keep') }],
  });
  expect(existsSync(join(folder, 'takes/take.mcap'))).toBe(false);

  rmSync(join(folder, 'show.yaml'));
  mkdirSync(join(folder, 'show.yaml'));
  const failed = await service.command({ type: 'mirror' });
  expect([failed.show.saved, failed.gestures.file]).toEqual([false, undefined]);
  rmSync(join(folder, 'show.yaml'), { recursive: true });
  expect((await service.command({ type: 'mirror' })).show.saved).toBe(true);

  const [viewer, sender] = [await service.socket('/ws/joints'), await service.socket('/ws/skeleton')];
  sender.sendBodies(0, person());
  await eventually(() => expect(viewer.ofType('joint_state').at(-1).tracking).toBe('tracked'));
  await eventually(async () => expect((await service.status()).performers[0].tracking).toBe('lost'));
});

test('OSC carries joints, measures and gestures; two performers set an action off once; the second can teach', async () => {
  const socket = createSocket('udp4');
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void socket.close());
  const heard = new Map<string, unknown[]>();
  socket.on('message', (datagram) =>
    unbundle(datagram).forEach(([address, ...values]: any) => heard.set(address, values)),
  );
  const output = `osc://127.0.0.1:${socket.address().port}`;
  const service = await serve(['ws', '--performers', '2', '--publish', output, '--bind', 't-pose=mirror']);
  const [viewer, sender] = [await service.socket('/ws/joints'), await service.socket('/ws/skeleton')];
  let frame = 0;
  const act = async (seconds: number, bodiesAt: (time: number) => ReturnType<typeof person>[]) => {
    for (let index = 0; index < seconds * 30; index++) {
      sender.sendBodies(++frame / 30, ...bodiesAt(index / 30));
      // In step with the service, so that no datagram overflows a buffer.
      await once(viewer.socket, 'message');
    }
    await eventually(() => expect(viewer.ofType('joint_state').some(({ time }) => time === frame / 30)).toBe(true));
  };
  const second = (body: ReturnType<typeof person>) => {
    for (const { position } of body.joints) position[1] += 2;
    return Object.assign(body, { id: '2' });
  };
  await act(1.5, () => [person(), second(person())]);
  await act(2, () => [poseFigure(), second(poseFigure())]);
  expect(viewer.ofType('gesture')).toHaveLength(2);
  expect((await service.status()).mirror).toBe(true);
  await service.command({ type: 'manual', values: { desk_tilt: 0.25 } });
  const { joints } = poseFigure();
  await eventually(() =>
    expect(Object.fromEntries(heard)).toMatchObject({
      '/standin/1/joint/desk_tilt': [0.25],
      '/standin/2/gesture': ['t-pose'],
      '/standin/1/gesture/t-pose': [1n],
      '/standin/1/body/hands_apart': [expect.closeTo(2 * Math.abs(joints[8].position[1]), 1)],
    }),
  );

  await act(0.5, () => [second(person())]);
  const taught = service.command({ type: 'teach', gesture: 'none', seconds: 1.5 });
  await eventually(async () => expect((await service.status()).gestures.recording).toBe('none'));
  await act(1, (time) => [second(bendingRightElbow(2 * time))]);
  const { gestures } = await taught;
  expect([gestures.ignored, namesIn(gestures.known).includes('none')]).toEqual([1, false]);
  expect(await service.command({ type: 'output', address: 'osc://127.0.0.1', on: true })).toMatchObject({ code: 400 });
  expect((await service.status()).outputs).toEqual([output]);
});
