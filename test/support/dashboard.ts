import { chromium, type Browser, type Page } from 'playwright-core';
import { afterAll, onTestFinished, type TestContext } from 'vitest';
import { needProgram } from './needs.js';

const QUIET = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
];

let shared: Browser | undefined;
afterAll(() => shared?.close());

/** Opens a page of a running service in the system's Chromium, until the test ends. Only `args` cost a new browser. */
export async function openDashboard(context: TestContext, url: string, args: string[] = [], { pixels = true } = {}) {
  const executablePath = needProgram(context, 'chromium', 'chromium-browser', 'google-chrome');
  const launch = () => chromium.launch({ executablePath, args: [...QUIET, '--enable-unsafe-swiftshader', ...args] });
  const browser = args.length > 0 ? await launch() : (shared ??= await launch());
  // Small, since drawing is slow without a GPU.
  const page = await browser.newPage({ viewport: { width: 800, height: 420 } });
  onTestFinished(() => (browser === shared ? page.close() : browser.close()));
  const errors: string[] = [];
  const requests: string[] = [];
  page.setDefaultTimeout(90_000);
  page.on('pageerror', (error) => errors.push(error.message));
  page.context().on('request', (request) => requests.push(`${request.method()} ${request.url()}`));
  // Filling pixels is most of a test's time, and the scene is posed without it.
  if (!pixels)
    await page.addInitScript(() => {
      const { prototype } = (globalThis as any).WebGL2RenderingContext;
      for (const name of ['clear', 'drawArrays', 'drawElements', 'drawElementsInstanced']) prototype[name] = () => {};
    });
  await page.goto(url);
  await page.waitForSelector('canvas[data-character]');
  return { page, errors, requests };
}

export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });

export async function openPanel(page: Page, name: string) {
  if ((await button(page, 'Settings').getAttribute('aria-pressed')) === 'false') await button(page, 'Settings').click();
  await button(page, name).click();
}

/** Drops files on the page. */
export async function dropOn(page: Page, files: Record<string, string | Uint8Array>) {
  const listed = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]] as const);
  const dataTransfer = await page.evaluateHandle((all) => {
    const transfer = new (globalThis as any).DataTransfer();
    for (const [name, bytes] of all) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, listed);
  await page.dispatchEvent('.app', 'drop', { dataTransfer });
}
