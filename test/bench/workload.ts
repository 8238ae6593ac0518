import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const modulePath = (index: number) => `src/part${index % 10}/module${index}.ts`;

/** A git repository of small source files in ten folders. */
export function makeProject(workspace: string, files: number): string {
  for (let index = 0; index < files; index++) {
    const file = join(workspace, modulePath(index));
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, `export const value${index} = ${index};\n`);
  }
  execFileSync('git', ['init', '--quiet'], { cwd: workspace });
  return workspace;
}

const SOURCE = Array.from(
  { length: 20 },
  (_, line) => `${line + 1}: export const value${line} = compute(input, ${line});`,
).join('\n');

/** The calls of a healthy agent, in turn: a read, a search, an edit and a shell command. No two are alike. */
export function workCall(index: number) {
  const id = `call_${index}`;
  const file_path = `src/module${index}.ts`;
  switch (index % 4) {
    case 0:
      return [{ id, tool: 'read', args: { file_path } }, { output: `${file_path}\n${SOURCE}` }] as const;
    case 1:
      return [
        {
          id,
          tool: 'bash',
          args: { command: `grep -rn "value${index}" src | head -20`, description: 'Search' },
        },
        { output: `${file_path}:3: export const value${index} = 1;`, exitCode: 0 },
      ] as const;
    case 2:
      return [
        {
          id,
          tool: 'edit',
          args: {
            file_path,
            old_string: `compute(input, ${index})`,
            new_string: `compute(checked, ${index})`,
          },
        },
        { output: `The file ${file_path} has been updated.` },
      ] as const;
    default:
      return [
        {
          id,
          tool: 'bash',
          args: { command: `node scripts/report.js --module ${index}`, description: 'Report' },
        },
        { output: `module ${index}: 12 exports, 3 imports`, exitCode: 0 },
      ] as const;
  }
}

/** Puts calls `from` to `to` through a session, each judged and then finished. That is two events a call. */
export async function work(session, from: number, to: number) {
  for (let index = from; index < to; index++) {
    const [request, result] = workCall(index);
    await session.beforeCall(request);
    await session.afterCall(request, result);
  }
}
