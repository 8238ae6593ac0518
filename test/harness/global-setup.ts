import { packAndInstall } from './install.ts';

export const setup = () => packAndInstall();
