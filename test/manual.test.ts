import { copyFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { projectWithStandin, run } from './support/command.js';
import { ROOT } from './support/needs.js';
import { writeScratch } from './support/performing.js';

const PAGES = ['README.md', 'CONTRIBUTING.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)].filter(
  (name) => name.endsWith('.md'),
);
const textOf = (page: string) => readFileSync(join(ROOT, page), 'utf8');
const found = (page: string, pattern: RegExp) => [...textOf(page).matchAll(pattern)].map((match) => match[1]);

test('every link in the manual leads to a file, and to a heading in it', () => {
  const anchorsOf = (page: string) =>
    found(page, /^#+ (.*)/gm).map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = PAGES.flatMap((page) =>
    found(page, /\]\((?!https?:)([^)]+)\)/g).flatMap((link) => {
      const [file, anchor] = link.split('#');
      const target = file ? join(dirname(page), file) : page;
      return existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor))
        ? []
        : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test('every command in the manual uses only flags that it has', () => {
  const { commands } = parse(textOf('test/release/surface.yaml'));
  const uses = PAGES.flatMap((page) => found(page, /(?:^|`)standin ((?!help|--)[^`#\n]+)/gm));
  expect(uses.length).toBeGreaterThan(30);
  const unknown = uses.filter((use) => {
    const known = Object.entries<string>(commands).flatMap(([name, flags]) =>
      `${use} `.startsWith(`${name} `) || name.startsWith(`${use} `) ? flags.split(' ') : [],
    );
    const flags = use.split('--ros-args')[0].match(/(?<= )--?[a-z][\w-]*/g) ?? [];
    return known.length === 0 || flags.some((flag) => !known.includes(flag));
  });
  expect(unknown).toEqual([]);
});

const programs = ['docs/library.md'].flatMap((page) =>
  found(page, /^```js\n([^]*?)^```/gm).map((code) => [page, code]),
);
test.for(programs)('a program in %s runs (%#)', async ([, code]) => {
  const cwd = projectWithStandin();
  copyFileSync(join(ROOT, 'urdf/music_stand.urdf'), join(cwd, 'robot.urdf'));
  const { stdout, ...ending } = await run(process.execPath, [writeScratch('example.js', code, cwd)], { cwd });
  expect(ending).toEqual({ code: 0, stderr: '' });
  expect(stdout).not.toMatch(/NaN|undefined/);
});
