// What a performer does with the dashboard, from the camera to the projector.
import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { PNG } from 'pngjs';
import { expect, onTestFinished, test } from 'vitest';
import type { Body } from '../../src/body/body.js';
import { demoRecording } from '../../src/body/demo.js';
import { scratchFolder } from '../support/command.js';
import { button, openDashboard, openPanel } from '../support/dashboard.js';
import { eventually, serve } from '../support/service.js';

/** The colour of the page's corner, and the height in pixels of all that differs from it. */
async function look(page: Page) {
  const { data, width } = PNG.sync.read(await page.screenshot({ omitBackground: true }));
  const rows: number[] = [];
  for (let at = 0; at < data.length; at += 4)
    if (data.readUInt32BE(at) !== data.readUInt32BE(0)) rows.push(Math.floor(at / 4 / width));
  return { corner: data.toString('hex', 0, 4), height: rows.at(-1)! - rows[0] };
}

test('the stage view keeps its background and framing through a reload, and shows no words through a restart', async (context) => {
  const first = await serve(['ws']);
  const { page, errors } = await openDashboard(context, `${first.url}/?stage`);
  await eventually(async () =>
    expect(await look(page)).toEqual({ corner: '00000000', height: expect.closeTo(260, -2) }),
  );

  await button(page, 'Dashboard').press('Enter');
  await openPanel(page, 'View');
  await button(page, 'Green').click();
  await page.evaluate(() => {
    const { navigator, document } = globalThis as any;
    navigator.wakeLock.request = async () => void (document.body.dataset.awake = '');
  });
  await page.keyboard.press('s');
  await page.locator('header').waitFor({ state: 'detached' });
  await page.waitForSelector('body[data-awake]');
  await eventually(async () =>
    expect(await look(page)).toEqual({ corner: '00b140ff', height: expect.closeTo(260, -2) }),
  );
  const { height } = await look(page);
  for (let presses = 0; presses < 7; presses++) await page.keyboard.press('-');
  await page.waitForURL(`${first.url}/?stage&background=00b140&view=15,9,0.51,0.52`);
  const isHalved = async () => expect((await look(page)).height / height).toBeCloseTo(0.5, 1);
  await eventually(isHalved);
  await page.locator('canvas').press('Shift+ArrowLeft');
  await page.waitForURL(/view=(?!15,)\d+,9,0.51,0.52$/);
  const address = page.url();

  await page.reload();
  await page.waitForSelector('canvas[data-character]');
  await eventually(isHalved);
  const shown = await look(page);
  first.child.kill();
  await first.exited;
  await page.waitForEvent('websocket');
  expect(await look(page)).toEqual(shown);
  await serve(['ws', '--port', String(first.port), '--character', 'mannequin']);
  await page.waitForSelector('canvas[data-character=mannequin]');
  expect(page.url()).toBe(address);

  await page.keyboard.press('Enter');
  await page.locator('html:fullscreen').waitFor({ state: 'attached' });
  expect(errors).toEqual([]);
});

test('a camera is refused, chosen, unplugged and kept through a reload and a restart', async (context) => {
  const first = await serve([]);
  const twoCameras = ['--use-fake-device-for-media-stream=device-count=2', '--deny-permission-prompts'];
  const { page, errors } = await openDashboard(context, first.url, twoCameras, { pixels: false });
  // Tracking has a test of its own, and would only slow this one.
  const tracker = "onmessage = () => setTimeout(() => postMessage({ type: 'ready', tracking: true }), 300)";
  await page
    .context()
    .route(/tracker\.worker/, (route) => route.fulfill({ contentType: 'text/javascript', body: tracker }));
  const inUse = () => page.locator('video').evaluate((video: any) => video.srcObject.getTracks()[0].label);

  await page.keyboard.press('w');
  await page.getByText('The browser may not use the camera').waitFor();
  expect(await first.status()).toMatchObject({ source: 'demo', playback: { playing: true } });
  await page.context().grantPermissions(['camera']);
  await button(page, 'Try again').click();
  expect(await inUse()).toBe('fake_device_0');
  await page.getByText('Tracking is slow').waitFor();
  await openPanel(page, 'Performer');
  await page.getByRole('combobox', { name: 'Camera' }).selectOption({ label: 'fake_device_1' });
  await eventually(async () => expect(await inUse()).toBe('fake_device_1'));

  await page.locator('video').evaluate((video: any) => {
    const { mediaDevices } = (globalThis as any).navigator;
    mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', 'NotFoundError'));
    video.srcObject.getTracks()[0].dispatchEvent(new Event('ended'));
  });
  await page.getByText('The camera is unplugged').waitFor();
  await page.evaluate(() => delete (globalThis as any).navigator.mediaDevices.getUserMedia);
  expect(await inUse()).toBe('fake_device_1');

  first.child.kill();
  await first.exited;
  const second = await serve(['--port', String(first.port)]);
  await eventually(async () => expect((await second.status()).source).toBe('webcam'));

  await page.keyboard.press('s');
  await page.waitForURL(/stage/);
  await page.reload();
  await page.waitForSelector('canvas[data-character]');
  await page.keyboard.press('Escape');
  expect(await inUse()).toBe('fake_device_1');
  await page.keyboard.press('w');
  await page.getByText('No camera is on').waitFor();
  expect((await second.status()).source).toBe('webcam');
  expect(errors).toEqual([]);
});

test('a gesture is taught, bound, saved and forgotten, and a take is recorded and played', async (context) => {
  const cwd = scratchFolder();
  const service = await serve(['ws'], { cwd });
  const { page, errors } = await openDashboard(context, service.url, [], { pixels: false });
  const taught = async () => (await service.status()).gestures.known.filter(({ builtIn }: any) => !builtIn);
  const name = '<b>bow</b>';
  // The demo's wave, without end, so that the lesson may begin at any time.
  const wave: Body[] = [];
  for await (const { time, bodies } of demoRecording().frames())
    if (time > 1.5 && time < 3) wave.push(structuredClone(bodies[0]));
  const sender = await service.socket('/ws/skeleton');
  let sent = 0;
  const timer = setInterval(() => sender.sendBodies(++sent / 30, wave[(2 * sent) % wave.length]), 1000 / 30);
  onTestFinished(() => clearInterval(timer));
  await page.keyboard.press('r');
  await page.getByText('Recording to take.mcap').waitFor();

  await openPanel(page, 'Gestures');
  await page.getByRole('textbox', { name: 'Name of the gesture' }).fill(name);
  await page.keyboard.press('Enter');
  await openPanel(page, 'View');
  await page.getByText(`Learnt ${name}`).waitFor();
  await openPanel(page, 'Gestures');
  await page.getByRole('combobox', { name: `What ${name} does` }).selectOption('calibrate');
  await eventually(async () =>
    expect(await taught()).toEqual([{ name, examples: 1, builtIn: false, action: 'calibrate' }]),
  );
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Save gestures').click()]);
  expect(JSON.parse(readFileSync(await download.path(), 'utf8')).examples).toMatchObject([{ name }]);
  await button(page, `Forget ${name}`).click();
  expect(await taught()).toHaveLength(1);
  await button(page, 'Forget it').click();
  await eventually(async () => expect(await taught()).toEqual([]));

  await button(page, 'Stop take').click();
  await page.getByText('Saved take.mcap').waitFor();
  await button(page, 'Replay').click();
  await eventually(async () =>
    expect(await service.status()).toMatchObject({ source: './take.mcap', playback: { playing: true } }),
  );
  expect(errors).toEqual([]);
});
