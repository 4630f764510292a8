import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { readColumns, run, scratchFolder, standin } from '../support/command.js';
import { button, dropOn, openDashboard, openPanel } from '../support/dashboard.js';
import { needProgram, needShared } from '../support/needs.js';
import { chainUrdf, needBag } from '../support/performing.js';
import { eventually, serve } from '../support/service.js';

const MESHLESS = `<link name="tool"><visual><geometry><mesh filename="gone.stl"/></geometry></visual></link>
  <joint name="tool" type="fixed"><parent link="l2"/><child link="tool"/></joint>`;

/** The angles of the joints that urdf-loader has put in the scene, parents first. */
const drawnAngles = (page: Page) =>
  page.evaluate(() => {
    const angles: number[] = [];
    (globalThis as any).scene.traverse(
      (part: any) => part.isURDFJoint && part.jointType !== 'fixed' && angles.push(part.angle),
    );
    return angles;
  });

test("a recording moves the stand's joints to the values that `map` gives, and a slider drives the output", async (context) => {
  const [bag, csv] = [needBag(context), join(scratchFolder(), 'joints.csv')];
  await standin('map', bag, '--raw', '-o', csv);
  const { time, ...columns } = readColumns(csv);
  const expectedAt = (row: number) =>
    Object.entries(columns).flatMap(([name, values]) =>
      name.startsWith('root.') ? [] : [expect.closeTo(values[row], 3)],
    );
  const service = await serve([bag, '--raw']);
  const { page, errors } = await openDashboard(context, service.url, [], { pixels: false });
  const first = await drawnAngles(page);
  await eventually(async () => expect(await drawnAngles(page)).not.toEqual(first));

  await page.getByRole('button', { name: 'Pause' }).click();
  await page.getByRole('button', { name: 'Play' }).waitFor();
  await service.command({ type: 'playback', time: 0 });
  await eventually(async () => expect(await drawnAngles(page)).toEqual(expectedAt(0)));
  await page.getByRole('slider', { name: 'Time' }).fill(time[25].toFixed(6).replace(/0+$/, ''));
  await eventually(async () => expect(await drawnAngles(page)).toEqual(expectedAt(25)));

  expect(await page.locator('aside').count()).toBe(0);
  await openPanel(page, 'Joints');
  const viewer = await service.socket('/ws/joints');
  await page.getByRole('slider', { name: 'desk_tilt' }).fill('0.8');
  await eventually(() => expect(viewer.ofType('joint_state').at(-1).position.at(-1)).toBe(0.8));
  await eventually(async () => expect((await drawnAngles(page)).at(-1)).toBeCloseTo(0.8, 6));
  expect(await page.getByRole('checkbox', { name: 'Manual mode' }).isChecked()).toBe(true);

  await page.getByRole('button', { name: 'Mapping' }).click();
  expect(await page.locator('.drives li').count()).toBe(10);
  expect(errors).toEqual([]);
});

test('the page outlives a restart, opens a dropped character whose names stay text, and fits a tablet', async (context) => {
  const first = await serve(['ws']);
  const { page, errors } = await openDashboard(context, first.url, [], { pixels: false });
  await page.getByText('Waiting for skeletons').waitFor();
  // The light is aimed where the camera is. With no skeleton beside it, the character is in the middle.
  const aim = () => (globalThis as any).scene.children.find((part: any) => part.castShadow).target.position.y;
  expect(await page.evaluate(aim)).toBeCloseTo(0, 2);
  first.child.kill();
  await page.getByText('Reconnecting').waitFor();
  expect(await page.locator('header').getAttribute('inert')).toBe('');
  await first.exited;
  await serve(['--port', String(first.port), '--character', 'mannequin']);
  await page.waitForSelector('canvas[data-character=mannequin]');

  const hostile = '<img src=x onerror=alert(1)>';
  const urdf = chainUrdf(
    [hostile.replace('<', '&lt;'), 'continuous', '<origin xyz="0 0 0.3"/>'],
    ['b', 'continuous', '<origin xyz="0 0 0.3"/>'],
  ).replace('</robot>', `${MESHLESS}</robot>`);
  await dropOn(page, { 'arm.urdf': urdf });
  await page.waitForSelector('canvas[data-character="arm.urdf"]');
  await page.getByText('arm.urdf opened with a warning').waitFor();
  await button(page, 'See it').click();
  await page.getByText(/gone\.stl/).waitFor();
  await openPanel(page, 'Joints');
  await page.getByText(hostile, { exact: true }).waitFor();

  await page.setViewportSize({ width: 768, height: 300 });
  const box = async (selector: string) => (await page.locator(selector).boundingBox())!;
  expect((await box('header')).height).toBe(53);
  const settings = (await button(page, 'Settings').boundingBox())!;
  expect(settings.x + settings.width).toBeLessThanOrEqual(768);
  await page.setViewportSize({ width: 500, height: 520 });
  await eventually(async () => expect((await box('.uplot')).width).toBe((await box('.plot')).width));
  expect((await box('.plot')).width).toBeGreaterThan(440);

  await page.keyboard.press('Escape');
  await page.locator('aside').waitFor({ state: 'detached' });
  expect(await page.locator(':focus').getAttribute('aria-label')).toBe('Settings');
  expect(errors).toEqual([]);
});

test(
  'a webcam that shows squats makes the stand squat, and nothing leaves the page but skeletons',
  { timeout: 240_000 },
  async (context) => {
    const video = join(scratchFolder(), 'camera.y4m');
    await run(needProgram(context, 'ffmpeg'), [
      '-i',
      needShared(context, 'data/motion/video/pose_squats.mp4'),
      '-vf',
      'scale=360:640',
      '-pix_fmt',
      'yuv420p',
      video,
    ]);
    const service = await serve(['webcam']);
    const viewer = await service.socket('/ws/joints');
    const camera = [
      '--use-fake-ui-for-media-stream',
      '--use-fake-device-for-media-stream',
      `--use-file-for-fake-video-capture=${video}`,
    ];
    const { page, errors, requests } = await openDashboard(context, service.url, camera);
    await button(page, 'Track the body only').click();
    await eventually(() => {
      const states = viewer.ofType('joint_state').filter(({ tracking }) => tracking === 'tracked');
      const heights = states.map(({ root }) => root.position[2]);
      const lowest = states[heights.indexOf(Math.min(...heights))];
      expect(Math.max(...heights) - Math.min(...heights)).toBeGreaterThan(0.15);
      for (const knee of ['left_knee', 'right_knee'])
        expect(lowest.position[lowest.name.indexOf(knee)]).toBeGreaterThan(0.4);
    }, 200_000);
    expect(page.workers()).toHaveLength(1);

    const rival = await service.socket('/ws/skeleton');
    let sent = 0;
    await eventually(async () => {
      if (sent === 0 || rival.messages.splice(0).length > 0) await service.command({ type: 'source', name: 'webcam' });
      for (let burst = 0; burst < 12; burst++) rival.sendBodies(++sent / 30);
      await page.getByText(/camera is not used: another sender/).waitFor({ timeout: 200 });
    });
    expect(requests.some((request) => request.endsWith('.tflite'))).toBe(true);
    expect(requests.filter((request) => !request.startsWith(`GET ${service.url}/`))).toEqual([]);
    expect(errors).toEqual([]);
  },
);
