// Face and hands against known truth: a rendered avatar is played as the page's camera, and dropped on it as a video.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { chromium, type Page } from 'playwright-core';
import type { Frame } from '../src/body/body.js';
import { openRecording } from '../src/formats/open-recording.js';
import { findProgram, ROOT } from '../test/support/needs.js';
import { FILM_AVATAR, makeFilm, shotAt, STAMP, type Shot } from '../test/support/webcam-film.js';
import { scoreTracking } from '../test/support/webcam-score.js';
import { report, sharedOrSkip } from './report.js';

const FPS = 15;
/** The geometry was tuned on another stretch of the avatar's moves, from 100 s on. */
const SECONDS = Number(process.env.FILM_SECONDS ?? 12);
const PATIENCE = 20 * 60_000;
/** Without a GPU, drawing a larger page takes from tracking. */
const SMALL = { width: 160, height: 120 };

const avatar = sharedOrSkip(FILM_AVATAR);
const [browserPath, ffmpeg] = [findProgram('chromium', 'chromium-browser', 'google-chrome'), findProgram('ffmpeg')];
if (!browserPath || !ffmpeg) {
  console.log('  skipped: needs chromium and ffmpeg');
  process.exit(0);
}
const folder = mkdtempSync(join(tmpdir(), 'standin-face-'));
const shots = Array.from({ length: SECONDS * FPS }, (_, frame) => shotAt(frame / FPS));
const [camera, video] = ['camera.y4m', 'video.mp4'].map((name) => join(folder, name));

/** Runs the service and its page for as long as `use` takes. */
async function withDashboard<Result>(options: string[], use: (page: Page, url: string) => Promise<Result>) {
  const service = spawn(process.execPath, [join(ROOT, 'dist/cli/main.js'), 'serve', ...options, '--port', '0'], {
    cwd: folder,
  });
  const args = [
    '--enable-unsafe-swiftshader',
    '--use-fake-ui-for-media-stream',
    '--use-fake-device-for-media-stream',
    `--use-file-for-fake-video-capture=${camera}`,
  ];
  const url = String((await once(service.stdout, 'data'))[0]).trim();
  const browser = await chromium.launch({ executablePath: browserPath, args });
  try {
    const page = await browser.newPage({ viewport: { width: 800, height: 420 } });
    page.setDefaultTimeout(PATIENCE);
    return await use(page, url);
  } finally {
    await browser.close();
    service.kill();
  }
}

async function framesOf(take: string) {
  const path = readdirSync(folder, { recursive: true, encoding: 'utf8' }).find((name) => name.endsWith(take))!;
  const frames: Frame[] = [];
  for await (const frame of (await openRecording(join(folder, path))).frames()) frames.push(frame);
  return frames;
}

/** Runs in the page. Notes which of the film's frames each picture is, as a busy machine's camera keeps no steady time. */
function readStamps({ bits, side }: typeof STAMP) {
  const stamps = (globalThis.stamps = []);
  const canvas = new OffscreenCanvas(bits * side, side).getContext('2d', { willReadFrequently: true });
  globalThis.Worker = class extends Worker {
    override postMessage(message, transfer) {
      if (message.wanted) {
        canvas.drawImage(message.picture, 0, 0);
        let frame = 0;
        for (let bit = 0; bit < bits; bit++)
          if (canvas.getImageData((bit + 0.5) * side, side / 2, 1, 1).data[1] < 80) frame += 2 ** bit;
        stamps.push({ time: message.time, frame });
      }
      super.postMessage(message, transfer);
    }
  };
}

/** What the service records while the film loops, until that is as many frames as the film has. */
async function watchCamera(page: Page, url: string) {
  await page.setViewportSize(SMALL);
  await page.addInitScript(readStamps, STAMP);
  await page.goto(url);
  for (const end = Date.now() + PATIENCE; Date.now() < end; await setTimeout(5000)) {
    // A take with no frames yet is refused.
    const frames = await framesOf('camera.mcap').catch(() => []);
    if (frames.length < shots.length) continue;
    const stamps = await page.evaluate<{ time: number; frame: number }[]>('stamps');
    const shotOf = (time: number) =>
      shots[stamps.find((stamp) => Math.abs(stamp.time - stamps[0].time - time) < 1e-3)!.frame];
    return { frames, shotOf };
  }
  throw new Error('The page sent too few skeletons.');
}

async function dropVideo(page: Page, url: string) {
  await page.goto(url);
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: 'Open', exact: true }).click(),
  ]);
  await page.setViewportSize(SMALL);
  await Promise.all([page.waitForResponse(/api\/take/), chooser.setFiles(video)]);
  return framesOf('video.mcap');
}

function reportScore(name: string, frames: Frame[], shotOf: (time: number) => Shot) {
  const seen = frames.filter(({ bodies }) => bodies.length > 0);
  const { head, worstHeads, wrist, fingers, follows } = scoreTracking(
    seen.map(({ bodies }) => bodies[0]),
    seen.map(({ time }) => shotOf(time)),
  );
  report(`${name}, frames with the performer`, (100 * seen.length) / frames.length, '%');
  report(`${name}, head, mean error`, head, '°', { atMost: 10 });
  report(`${name}, head, 95th percentile`, worstHeads, '°');
  report(`${name}, blink, correlation`, follows('blink', 'eyeBlinkLeft'), '', { atLeast: 0.8 });
  report(`${name}, mouth, correlation`, follows('jawOpen'), '', { atLeast: 0.8 });
  for (const shape of ['mouthSmileLeft', 'eyeLookOutLeft', 'browInnerUp'])
    report(`${name}, ${shape}, correlation`, follows(shape), '');
  report(`${name}, wrist, mean error`, wrist, '°');
  report(`${name}, fingers rightly open or closed`, 100 * fingers, '%', { atLeast: 90 });
}

try {
  await makeFilm([camera, video], shots, FPS, { avatar, chromium: browserPath, ffmpeg });

  const { frames: live, shotOf } = await withDashboard(['webcam', '--record', 'camera.mcap'], watchCamera);
  reportScore('camera', live, shotOf);
  report('camera, pictures tracked', (live.length - 1) / (live.at(-1)!.time - live[0].time), 'a second');

  const take = await withDashboard(['ws'], dropVideo);
  reportScore('video', take, (time) => shots[Math.round(time * FPS)]);
  report('video, frames in the take', take.length, '', { atLeast: shots.length });
} finally {
  rmSync(folder, { recursive: true, force: true });
}
