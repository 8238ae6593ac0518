import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

export interface Skill {
  name: string;
  description: string;
  /** The text without its front matter. */
  content: string;
}

/** The skill that ships with the package. */
export function readSkill(): Skill {
  const [, frontMatter = '', ...body] = readFileSync(skillFile(), 'utf8').split(/^---\r?\n/m);
  const field = (key: string) => new RegExp(`^${key}: (.*)`, 'm').exec(frontMatter)?.[1] ?? '';
  return { name: field('name'), description: field('description'), content: body.join('---\n').trim() };
}

/** The package's own export finds the file from the source and from the bundle alike. */
export const skillFile = () => createRequire(import.meta.url).resolve('dsh-steersman/SKILL.md');
