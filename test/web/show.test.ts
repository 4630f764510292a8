// The whole job in the page, through its controls: what is kept, takes, export, mapping and teaching.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test, vi } from 'vitest';
import { armUrdf, bending, TRIANGLE } from '../live/files.js';
import { readColumns, scratchFolder, standin } from '../support/command.js';
import { button, dropOn, openDashboard, openPanel } from '../support/dashboard.js';
import { writeScratch } from '../support/performing.js';
import { eventually, serve } from '../support/service.js';

vi.setConfig({ testTimeout: 300_000 });

type Service = Awaited<ReturnType<typeof serve>>;

const mappingOf = async ({ url }: Service) => ((await (await fetch(`${url}/api/character`)).json()) as any).mapping;
const choose = (page: Page, name: string, value: string) =>
  page.getByRole('combobox', { name, exact: true }).selectOption(value);

async function killAndRestart(service: Service, folder: string) {
  service.child.kill('SIGKILL');
  await service.exited;
  return serve(['--port', String(service.port), '--show', folder]);
}

async function seek(page: Page, service: Service, time: number) {
  await page.getByRole('slider', { name: 'Time' }).fill(String(time));
  await eventually(async () => expect((await service.status()).playback.time).toBe(time));
  await page.getByText(`0:0${time.toFixed(1)} /`).waitFor();
}

async function pause(page: Page) {
  await button(page, 'Pause').click();
  await button(page, 'Play').waitFor();
}

test('a drop is kept on request, a take is recorded, renamed, deleted and restored, and all outlives kill -9', async (context) => {
  const cwd = scratchFolder();
  const first = await serve([], { cwd });
  const { page, errors } = await openDashboard(context, first.url, [], { pixels: false });
  await page.getByText('drop a recording').waitFor();
  await dropOn(page, {
    'a-bad.bvh': 'HIERARCHY',
    'arm.urdf': armUrdf(),
    'base.stl': TRIANGLE,
    'bend.jsonl': bending(),
  });
  await page.getByRole('alert').getByText('a-bad.bvh').waitFor();
  await button(page, 'Dismiss').first().click();
  await page.getByText('it forgets arm.urdf and bend.jsonl').waitFor();
  expect(await page.getByText('opened with a warning').count()).toBe(0);
  await button(page, 'Keep the show').click();
  await page.getByText('it forgets').waitFor({ state: 'detached' });

  // Keys are shortcuts, also after a list or a button was clicked.
  await button(page, 'Record').click();
  await page.keyboard.press('Space');
  await button(page, 'Play').waitFor();
  await page.keyboard.press('Space');
  await page.getByRole('combobox', { name: 'Character' }).focus();
  await page.keyboard.press('s');
  await page
    .locator('.stage-controls')
    .getByText(/0:0[1-9]|0:[1-5]\d/)
    .waitFor({ state: 'attached' });
  await page.keyboard.press('ArrowLeft');
  await page.waitForURL(/view=([^,]+,){5}/);
  await page.keyboard.press('r');
  await page.keyboard.press('Escape');
  await page.getByText('Saved take.mcap').waitFor();

  await openPanel(page, 'Takes');
  await button(page, 'Rename take.mcap').click();
  await page.getByRole('textbox', { name: 'New name' }).fill('Act 1: <b>');
  await page.keyboard.press('Enter');
  await button(page, 'Delete Act 1: <b>.mcap').click();
  await page.getByText('Press Record').waitFor();
  await button(page, 'Undo').click();
  await button(page, 'Replay Act 1: <b>.mcap').click();
  const drawnMeshes = () =>
    page.evaluate(
      () =>
        (globalThis as any).scene
          .getObjectByName('n0')
          .children.filter((part: any) => part.isURDFVisual && part.children[0].layers.mask === 1).length,
    );
  expect(await drawnMeshes()).toBe(1);
  await openPanel(page, 'Mapping');
  await page.getByText('Body and meshes').click();
  await page.getByRole('checkbox', { name: 'l0' }).click();
  await eventually(async () => expect(await drawnMeshes()).toBe(0));
  await openPanel(page, 'View');
  await button(page, 'Green').click();
  await openPanel(page, 'Show');
  await page.getByText('Kept in').waitFor();
  const kept = { source: 'takes/Act 1: <b>.mcap', character: 'arm.urdf', show: { look: { background: '00b140' } } };
  await eventually(async () => expect(await first.status()).toMatchObject(kept));
  await first.command({ type: 'mirror' });

  const second = await killAndRestart(first, join(cwd, 'show'));
  expect(await second.status()).toMatchObject({ ...kept, mirror: true, problems: [] });
  expect((await mappingOf(second)).body.hide).toEqual(['l0']);
  await page.goto(`${second.url}/?stage`);
  await page.waitForURL(/stage&background=00b140&view=/);
  expect(errors).toEqual([]);
});

test("a trimmed export has the bytes of `map`'s, its preview is drawn, and the timeline shows a loss", async (context) => {
  const lost = [2.5, 3].map((time) => `\n${JSON.stringify({ time, bodies: [], kind: 'clip' })}`).join('');
  const input = writeScratch('bend.jsonl', bending() + lost);
  const service = await serve([input]);
  const { page, errors } = await openDashboard(context, service.url, [], { pixels: false });
  await page.getByTitle('Tracking is lost, 0:02.5 to 0:03.0').waitFor({ state: 'attached' });
  await pause(page);
  await seek(page, service, 0.5);
  await button(page, 'Mark in').click();
  await seek(page, service, 1.5);
  await page.keyboard.press(']');
  await button(page, 'Export…').click();
  await page.getByText('From 0:00.5 to 0:01.5').waitFor();
  await choose(page, 'Format', '.csv');
  expect(await page.getByRole('option', { name: '.vrma' }).count()).toBe(0);
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Export').click()]);
  const mapped = join(scratchFolder(), 'bend.csv');
  expect(await standin('map', input, '--clean', '--start', '0.5', '--end', '1.5', '-o', mapped)).toMatchObject({
    code: 0,
  });
  expect([download.suggestedFilename(), readFileSync(await download.path(), 'utf8')]).toEqual([
    'bend.csv',
    readFileSync(mapped, 'utf8'),
  ]);

  // The outputs are held at another value, so what is drawn can only be the preview.
  await service.command({ type: 'manual', values: { front_knee: -2 } });
  const drawnKnee = () =>
    page.evaluate(() => {
      const angles: number[] = [];
      (globalThis as any).scene.traverse(
        (part: any) => part.isURDFJoint && part.jointType !== 'fixed' && angles.push(part.angle),
      );
      return angles[3];
    });
  await button(page, 'Preview').click();
  await eventually(async () => expect(await drawnKnee()).toBeCloseTo(readColumns(mapped).front_knee.at(-1)!, 4));
  await button(page, 'End the preview').click();
  await eventually(async () => expect(await drawnKnee()).toBeCloseTo(-2, 3));
  await button(page, 'Check the motion').click();
  await page.getByText('Bad frames').waitFor();

  await service.command({ type: 'export', source: 'demo', format: '.glb' });
  expect(await service.command({ type: 'cancel-export' })).not.toHaveProperty('export');
  expect(errors).toEqual([]);
});

test('a rule is edited and undone, a joint is taught, a bone is picked, and all outlives a restart', async (context) => {
  const folder = scratchFolder();
  const first = await serve([writeScratch('bend.jsonl', bending()), '--show', folder]);
  const { page, errors } = await openDashboard(context, first.url, [], { pixels: false });
  await pause(page);
  await openPanel(page, 'Mapping');
  await page.locator('summary', { hasText: /^front_knee$/ }).click();
  const rule = async () => (await mappingOf(first)).rules[1];
  await page.getByRole('spinbutton', { name: 'Scale of front_knee' }).fill('-0.5');
  await page.keyboard.press('Enter');
  await page.locator('[aria-label=Undo][aria-disabled=false]').waitFor();
  await choose(page, 'angle 3 of front_knee', 'left_wrist');
  await eventually(async () => expect(await rule()).toMatchObject({ scale: -0.5, angle: { 2: 'left_wrist' } }));
  await button(page, 'Undo').click();
  await eventually(async () => expect((await rule()).angle[2]).toBe('right_wrist'));

  await openPanel(page, 'Joints');
  await page.getByText('Teach by example').click();
  for (const [index, [time, tilt]] of [
    [0.2, '-0.3'],
    [1.8, '0.7'],
  ].entries()) {
    await seek(page, first, Number(time));
    await page.getByRole('slider', { name: 'desk_tilt' }).fill(String(tilt));
    await page
      .getByText(`${Math.round((Number(tilt) * 180) / Math.PI)}°`, { exact: true })
      .last()
      .waitFor();
    await button(page, 'Add an example').click();
    await button(page, `Show example ${index + 1}`).waitFor();
  }

  await choose(page, 'Character', 'mannequin');
  await page.waitForSelector('canvas[data-character=mannequin]');
  await openPanel(page, 'Mapping');
  await choose(page, 'leftToes', 'left at rest');
  await page.locator('[aria-label=Undo][aria-disabled=false]').waitFor();
  await button(page, 'Pick the head on the character').click();
  await eventually(async () => {
    const position = await page.evaluate(() => {
      const { scene, camera, document } = globalThis as any;
      const { x, y } = scene.getObjectByName('Head').getWorldPosition(camera.position.clone()).project(camera);
      const { clientWidth, clientHeight } = document.querySelector('.viewport');
      return { x: ((1 + x) * clientWidth) / 2, y: ((1 - y) * clientHeight) / 2 };
    });
    await page.locator('.viewport').click({ position, timeout: 5000 });
  });
  const bones = { leftToes: null, head: 'Head' };
  await eventually(async () => expect((await mappingOf(first)).humanoid.bones).toEqual(bones));

  const second = await killAndRestart(first, folder);
  expect((await mappingOf(second)).humanoid.bones).toEqual(bones);
  await second.command({ type: 'character', name: 'stand' });
  expect((await mappingOf(second)).rules[1].scale).toBe(-0.5);
  const viewer = await second.socket('/ws/joints');
  await second.command({ type: 'playback', playing: false, time: 1 });
  await eventually(() => expect(viewer.ofType('joint_state').at(-1).position.at(-1)).toBeCloseTo(0.2, 1));
  expect(errors).toEqual([]);
});
