import { readdirSync, readFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder, standin } from '../support/command.js';
import { needShared } from '../support/needs.js';
import { chainUrdf, needBag, writeScratch } from '../support/performing.js';
import { connect, eventually, serve } from '../support/service.js';

/** Unlike fetch, this sends any Host and any path as written. */
const statusOf = (address: string, path: string, headers = {}) =>
  new Promise((resolve, reject) =>
    get(address, { path, headers }, (response) => resolve(response.resume().statusCode)).on('error', reject),
  );

test('a foreign Origin or Host is refused, on routes and sockets alike', async () => {
  const { url, port } = await serve(['ws']);
  expect(url).toBe(`http://127.0.0.1:${port}`);
  expect(await statusOf(url, '/health', { origin: url })).toBe(200);
  expect(await statusOf(url, '/', { host: `localhost:${port}` })).toBe(200);
  for (const headers of [
    { origin: 'http://example.test' },
    { origin: 'null' },
    { origin: 'http://127.0.0.1:1' },
    { host: `example.test:${port}` },
  ]) {
    expect(await statusOf(url, '/api/status', headers)).toBe(403);
    for (const path of ['joints', 'skeleton'])
      await expect(connect(`ws://127.0.0.1:${port}/ws/${path}`, { headers })).rejects.toThrow('403');
  }
});

test.runIf(process.platform === 'linux')('on any other address the printed token is needed', async () => {
  const { url, port } = await serve(['ws', '--host', '127.0.0.2']);
  const { origin, searchParams } = new URL(url);
  const token = searchParams.get('token')!;
  expect(token.length).toBeGreaterThan(20);
  for (const path of ['/', '/api/status', '/?token=wrong']) expect(await statusOf(origin, path)).toBe(401);
  await expect(connect(`ws://127.0.0.2:${port}/ws/joints`)).rejects.toThrow('401');
  await connect(`ws://127.0.0.2:${port}/ws/joints?token=${token}`);
  expect(await statusOf(origin, '/api/status', { authorization: `Bearer ${token}` })).toBe(200);
  const cookie = (await fetch(url)).headers.get('set-cookie')!.split(';')[0];
  expect(await statusOf(origin, '/api/status', { cookie })).toBe(200);
  expect((await standin('send', 'demo', '--to', origin)).stderr).toContain('?token=');
});

test("only the character's own files are served", async () => {
  const folder = scratchFolder();
  const visual = '<visual><geometry><mesh filename="arm.stl"/></geometry></visual>';
  const character = writeScratch(
    'robot.urdf',
    chainUrdf(['a']).replace('<link name="l0"/>', `<link name="l0">${visual}</link>`),
    folder,
  );
  for (const name of ['arm.stl', 'other.stl']) writeScratch(name, 'solid', folder);
  writeScratch('robot.mapping.yaml', 'version: 1\nrules: []\n', folder);
  const { url } = await serve(['ws', '--character', character]);
  expect(await statusOf(url, '/character/files/arm.stl')).toBe(200);
  for (const path of [
    '/character/files/other.stl',
    '/character/files/constructor',
    '/character/files/..%2Frobot.urdf',
    '/../cli/main.js',
    '/pose/../../ws/package.json',
  ]) {
    expect([403, 404], path).toContain(await statusOf(url, path));
  }
});

test('a dropped recording plays, a dropped character and mapping are worn, and a bad file changes nothing', async (context) => {
  const service = await serve([]);
  expect(await service.drop('take.bag', readFileSync(needBag(context)))).toMatchObject({
    source: 'take.bag',
    playback: { playing: true },
  });
  expect(await service.drop('bad.urdf', '<robot>\n<link/></robot>')).toMatchObject({
    code: 400,
    message: expect.stringMatching(/^bad.urdf, line 2: /),
  });
  expect((await service.drop('junk.vrm', '1 2 3')).message).toMatch(/^junk.vrm: it is not a character/);
  expect(await service.command({ type: 'source', name: '/some/take.mcap' })).toMatchObject({ code: 400 });
  expect(await service.command({ type: 'character', name: '/some/path.urdf' })).toMatchObject({ code: 400 });
  expect(await service.status()).toMatchObject({ source: 'take.bag', character: 'stand' });

  const arm = chainUrdf(['a', 'continuous', '<origin xyz="0 0 0.3"/>'], ['b', 'continuous', '<origin xyz="0 0 0.3"/>']);
  expect(await service.drop('arm.urdf', arm)).toMatchObject({ character: 'arm.urdf' });
  await service.drop(
    'm.yaml',
    'version: 1\nrules:\n  - { joint: b, angle: [neck, torso, pelvis], scale: 0, offset: 0.25 }\n',
  );
  const viewer = await service.socket('/ws/joints');
  await eventually(() =>
    expect(viewer.ofType('joint_state').at(-1)).toMatchObject({ name: ['a', 'b'], position: [0, 0.25] }),
  );
});

test('a chain can be reassigned while the character moves, and the saved mapping keeps the change', async (context) => {
  const character = needShared(context, 'data/characters/urdf/panda/panda.urdf');
  const service = await serve(['--character', character]);
  const chainsOf = async (url: string) => ((await (await fetch(`${url}/api/character`)).json()) as any).chains;
  const [{ id }] = await chainsOf(service.url);
  expect(await service.command({ type: 'assign', chain: id, follows: 'left_leg' })).toMatchObject({ code: 200 });
  const mapping = writeScratch('m.yaml', await (await fetch(`${service.url}/api/mapping.yaml`)).text());
  expect((await chainsOf((await serve(['--character', character, '--mapping', mapping])).url))[0]).toMatchObject({
    id,
    follows: 'left_leg',
  });
});

test('each take goes to a file of its own, and an existing file is never overwritten', async () => {
  const folder = scratchFolder();
  const service = await serve(['--record', join(folder, 'show.mcap')]);
  expect(await service.command({ type: 'record' })).not.toHaveProperty('take');
  expect(await service.command({ type: 'record' })).toMatchObject({
    take: join(folder, 'show-2.mcap'),
    sources: ['demo', 'webcam', 'ws', join(folder, 'show.mcap')],
  });
  service.child.kill('SIGINT');
  await service.exited;
  const before = readFileSync(join(folder, 'show.mcap'));
  await expect(serve(['--record', join(folder, 'show.mcap')])).rejects.toThrow(/exists/);
  expect([readdirSync(folder).sort(), readFileSync(join(folder, 'show.mcap'))]).toEqual([
    ['show-2.mcap', 'show.mcap'],
    before,
  ]);
});

test('a busy port gets one clear message, and so does sending to a service that has stopped', async () => {
  const { port, url, child, exited } = await serve(['ws']);
  const busy = await standin('serve', '--port', String(port));
  expect(busy).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(new RegExp(`^error: port ${port} .* already in use.*--port.*\n$`)),
  });
  child.kill();
  await exited;
  expect(await standin('send', 'demo', '--to', url)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^error: cannot connect.*\n$/),
  });
});
