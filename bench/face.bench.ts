// Face and hands against known truth: a rendered avatar is played as the page's camera, and dropped on it as a video.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium, type Page } from 'playwright-core';
import type { Frame } from '../src/body/body.js';
import { openRecording } from '../src/formats/open-recording.js';
import { best, mean } from '../src/math/lists.js';
import { checkSkeletonMessage, fromSkeletonMessage } from '../src/protocol/skeleton.js';
import { findProgram, ROOT } from '../test/support/needs.js';
import { FILM_AVATAR, makeFilm, shotAt, type Shot } from '../test/support/webcam-film.js';
import { headError, scoreTracking } from '../test/support/webcam-score.js';
import { report, sharedOrSkip } from './report.js';

const FPS = 15;
/** The geometry was tuned on another stretch of the avatar's moves, from 100 s on. */
const SECONDS = Number(process.env.FILM_SECONDS ?? 12);
const PATIENCE = 20 * 60_000;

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
async function withDashboard<Result>(source: string, use: (page: Page, url: string) => Promise<Result>) {
  const service = spawn(process.execPath, [join(ROOT, 'dist/cli/main.js'), 'serve', source, '--port', '0'], {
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

/** What the page sends while the film loops, as many frames as it has. */
function watchCamera(page: Page, url: string) {
  const frames: Frame[] = [];
  return new Promise<Frame[]>((resolve, reject) => {
    page.on('websocket', (socket) =>
      socket.on('framesent', ({ payload }) => {
        if (!socket.url().endsWith('/skeleton')) return;
        if (frames.push(fromSkeletonMessage(checkSkeletonMessage(JSON.parse(String(payload))))) === shots.length)
          resolve([...frames]);
      }),
    );
    page.goto(url).catch(reject);
    setTimeout(() => reject(new Error('The page sent too few skeletons.')), PATIENCE).unref();
  });
}

async function dropVideo(page: Page, url: string) {
  await page.goto(url);
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: /^Open/ }).click(),
  ]);
  await Promise.all([page.waitForResponse(/api\/take/), chooser.setFiles(video)]);
  const take = readdirSync(folder, { recursive: true, encoding: 'utf8' }).find((name) => name.endsWith('.mcap'))!;
  const frames: Frame[] = [];
  for await (const frame of (await openRecording(join(folder, take))).frames()) frames.push(frame);
  return frames;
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

  const live = await withDashboard('webcam', watchCamera);
  // The camera does not say where in its loop it began. That one number is fitted, to the head alone.
  const from = (start: number) => (time: number) => shots[Math.floor(time * FPS + start) % shots.length];
  const starts = Array.from({ length: 4 * shots.length }, (_, quarter) => quarter / 4);
  const misfit = (start: number) =>
    mean(live.flatMap(({ time, bodies }) => bodies.map((body) => headError(body, from(start)(time)))));
  reportScore('camera', live, from(best(starts, (start) => -misfit(start))!));
  report('camera, pictures tracked', (live.length - 1) / (live.at(-1)!.time - live[0].time), 'a second');

  const take = await withDashboard('ws', dropVideo);
  reportScore('video', take, (time) => shots[Math.round(time * FPS)]);
  report('video, frames in the take', take.length, '', { atLeast: shots.length });
} finally {
  rmSync(folder, { recursive: true, force: true });
}
