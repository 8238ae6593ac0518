import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../harness/install.ts';

const FENCE = /^ *```(\w*)\n(.*?)^ *```$/gms;

export const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];

export const textOf = (page: string) => readFileSync(join(ROOT, page), 'utf8');
export const proseOf = (page: string) => textOf(page).replace(FENCE, '');

/** Every page's code blocks in these languages. */
export const blocksIn = (...languages: string[]) =>
  PAGES.flatMap((page) =>
    [...textOf(page).matchAll(FENCE)]
      .filter(([, language]) => languages.includes(language))
      .map(([, , code], index) => ({ name: `${page}, block ${index + 1}`, code })),
  );
