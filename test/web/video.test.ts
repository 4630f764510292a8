import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loadCast, mapRecording, openRecording } from '../../src/index.js';
import { DEGREE } from '../../src/math/scalars.js';
import { unbundle } from '../links/vmc/osc.js';
import { scratchFolder } from '../support/command.js';
import { button, openDashboard } from '../support/dashboard.js';
import { needProgram, needShared } from '../support/needs.js';
import { eventually, serve } from '../support/service.js';
import { FILM_AVATAR, makeFilm, shotAt } from '../support/webcam-film.js';
import { scoreTracking } from '../support/webcam-score.js';

const FPS = 4;
const rest = { ...shotAt(0), shapes: {} };
const acting = {
  ...shotAt(1),
  head: { yaw: 20 * DEGREE, pitch: 0, roll: -10 * DEGREE },
  shapes: { eyeBlinkLeft: 1, eyeBlinkRight: 1, jawOpen: 0.8 },
};
const shots = [rest, rest, acting, acting, acting];

async function framesOf(path: string) {
  const frames = [];
  for await (const frame of (await openRecording(path)).frames()) frames.push(frame);
  return frames;
}

test(
  'a dropped video becomes a take, whose face and hands reach VMC and the exports',
  { timeout: 600_000 },
  async (context) => {
    const folder = scratchFolder();
    const video = join(folder, 'clip.mp4');
    await makeFilm([video], shots, FPS, {
      avatar: needShared(context, FILM_AVATAR),
      chromium: needProgram(context, 'chromium', 'chromium-browser', 'google-chrome'),
      ffmpeg: needProgram(context, 'ffmpeg'),
    });
    const receiver = createSocket('udp4');
    await once(receiver.bind(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void receiver.close());
    const vmc = [];
    receiver.on('message', (datagram) => vmc.push(...unbundle(datagram)));
    const service = await serve(['ws', '--publish', `vmc://127.0.0.1:${receiver.address().port}`], { cwd: folder });
    const { page, errors, requests } = await openDashboard(context, service.url);
    const open = async (...files) => {
      const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Open').click()]);
      await chooser.setFiles(files.map(([name, buffer]) => ({ name, buffer, mimeType: 'video/mp4' })));
    };

    const bytes = readFileSync(video);
    await open(['notes.mp4', Buffer.from('not a video')], ['unwanted.mp4', bytes], ['clip.mp4', bytes]);
    await page.getByText(/notes.mp4: it is not an MP4/).waitFor();
    await page.getByText('Tracking unwanted.mp4').waitFor();
    await button(page, 'Cancel').click();
    await page.waitForResponse(/api\/take/, { timeout: 200_000 });
    const takes = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.mcap'));
    expect(takes).toEqual([expect.stringMatching(/clip\.mcap$/)]);
    expect(requests.filter((request) => !request.startsWith(`GET ${service.url}/`))).toEqual([
      `POST ${service.url}/api/take?name=clip.mp4`,
    ]);
    expect(errors).toEqual([]);

    const take = join(folder, takes[0]);
    const frames = await framesOf(take);
    expect(frames.map(({ time }) => time)).toEqual(shots.map((_, frame) => expect.closeTo(frame / FPS, 5)));
    const { head, fingers, follows } = scoreTracking(
      frames.map(({ bodies }) => bodies[0]),
      shots,
    );
    expect(head).toBeLessThan(10);
    expect(fingers).toBeGreaterThan(0.9);
    expect(Math.min(follows('blink', 'eyeBlinkLeft'), follows('aa', 'jawOpen'))).toBeGreaterThan(0.8);

    await eventually(() => {
      const sent = (name: string) => vmc.filter((message) => message[1] === name).map((message) => message.at(-1));
      for (const name of ['Blink', 'A', 'jawOpen']) expect(Math.max(...sent(name))).toBeGreaterThan(0.5);
      // The cosine of half the joint's bend.
      expect(Math.min(...sent('LeftIndexIntermediate').map(Math.abs))).toBeLessThan(0.85);
    });
    await page.close();
    service.child.kill();

    const [glb, vrma, usd] = ['glb', 'vrma', 'usda'].map((extension) => join(folder, `out.${extension}`));
    const [recording, cast] = [await openRecording(take), await loadCast({ character: 'mannequin' })];
    for (const file of [glb, vrma, usd]) await mapRecording(recording, cast, file);
    for (const file of [glb, vrma]) {
      const [body] = (await framesOf(file)).at(-1).bodies;
      expect(body.expressions.get('eyeBlinkLeft')).toBeGreaterThan(0.5);
      expect(scoreTracking([body], [acting]).fingers).toBeGreaterThanOrEqual(0.9);
    }
    expect(readFileSync(usd, 'utf8')).toMatch(/blendShapeWeights\.timeSamples/);
  },
);
