import { MASK } from '../../machines/text/secrets.ts';

const SECRET_NAME = /(?:SECRET|TOKEN|PASSW(?:OR)?D|_PASS|_KEY)$/i;
/** A plain word, a number or a path could well be in a text for another reason. */
const DISTINCT = /^(?![~./])(?=.*\d)(?=.*[A-Za-z]).{8,}$/;

/**
 * Gives a function that hides the values of this process's secret variables. `echo $API_KEY` prints one with no
 * label, and many have no shape.
 */
export function environmentConcealer(): (text: string) => string {
  const secrets = Object.keys(process.env)
    .filter((name) => SECRET_NAME.test(name))
    .map((name) => process.env[name] ?? '')
    .filter((value) => DISTINCT.test(value))
    .sort((a, b) => b.length - a.length);
  return (text) =>
    secrets.reduce((rest, secret) => (rest.includes(secret) ? rest.replaceAll(secret, MASK) : rest), text);
}
