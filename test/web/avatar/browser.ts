import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { build } from 'vite';

/** Opens page.ts in Chromium. `serve` makes bytes available to it, and returns their path. */
export async function openAvatarPage(executablePath: string) {
  const input = fileURLToPath(new URL('page.ts', import.meta.url));
  const options = { write: false, minify: false, rolldownOptions: { input } };
  const { output } = await build({ configFile: false, logLevel: 'error', build: options });
  const files = new Map(output.map((file) => [`/${file.fileName}`, file.code ?? file.source]));
  files.set('/', `<link rel="icon" href="data:,"><script type="module" src="/${output[0].fileName}"></script>`);
  const server = createServer(({ url }, response) => {
    response.setHeader('content-type', url.endsWith('.js') ? 'text/javascript' : 'text/html');
    response.end(files.get(url));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const browser = await chromium.launch({ executablePath, args: ['--enable-unsafe-swiftshader'] });
  const page = await browser.newPage();
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  return {
    page,
    errors,
    serve(bytes: Uint8Array) {
      const path = `/file-${files.size}`;
      files.set(path, bytes);
      return path;
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}

export const portable = (pose) => ({ ...pose, expressions: [...pose.expressions] });
