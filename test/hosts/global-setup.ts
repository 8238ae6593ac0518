import { execa } from 'execa';
import { ROOT } from '../harness/install.ts';

export async function setup() {
  await execa('npx', ['rolldown', '-c'], { cwd: ROOT });
}
