import { chromium, type Page } from 'playwright-core';
import { onTestFinished, type TestContext } from 'vitest';
import { needProgram } from './needs.js';

const QUIET = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
];

/** Opens a page of a running service in the system's Chromium, until the test ends. */
export async function openDashboard(context: TestContext, url: string, args: string[] = []) {
  const executablePath = needProgram(context, 'chromium', 'chromium-browser', 'google-chrome');
  const browser = await chromium.launch({ executablePath, args: [...QUIET, '--enable-unsafe-swiftshader', ...args] });
  onTestFinished(() => browser.close());
  // Small, since drawing is slow without a GPU.
  const page = await browser.newPage({ viewport: { width: 800, height: 420 } });
  const errors: string[] = [];
  const requests: string[] = [];
  page.setDefaultTimeout(90_000);
  page.on('pageerror', (error) => errors.push(error.message));
  page.context().on('request', (request) => requests.push(`${request.method()} ${request.url()}`));
  await page.goto(url);
  await page.waitForSelector('canvas[data-character]');
  return { page, errors, requests };
}

export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });

export async function openPanel(page: Page, name: string) {
  if ((await button(page, 'Settings').getAttribute('aria-pressed')) === 'false') await button(page, 'Settings').click();
  await button(page, name).click();
}
