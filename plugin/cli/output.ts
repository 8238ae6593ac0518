import type { Command, CommandOptions } from 'commander';
import { printable, warn } from '../terminal.ts';

export const EXIT_CHECK_FAILED = 1;
export const EXIT_BAD_INPUT = 2;

/** Adds a command that reports, and so has `--json`. */
export const reporting = (program: Command, usage: string, description: string, options?: CommandOptions) =>
  program.command(usage, options).description(description).option('--json', 'print JSON');

/** Prints a result: the value under `--json`, else the text. */
export function report(command: Command, value: unknown, text: () => string): void {
  console.log(command.opts().json ? JSON.stringify(value) : printable(text()));
}

/** Says on stderr why a check failed, and makes the command exit with 1. */
export function failCheck(message: string): void {
  warn(message);
  process.exitCode = EXIT_CHECK_FAILED;
}

/** Lines up rows of cells in columns. */
export function table(rows: string[][]): string {
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

export const timestamp = (at: number) => new Date(at).toISOString().replace(/\.\d+/, '');
