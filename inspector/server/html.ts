import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const ICON = encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="none" stroke="#0d9488" stroke-width="2.5"><circle cx="12" cy="12" r="7"/><path d="M12 1v22M1 12h22M4 4l16 16M20 4 4 20"/></svg>',
);

/** The whole page as one document. With an `archive` it reads from that, and its policy forbids every request. */
export async function renderPage(archive?: object): Promise<string> {
  const root = dirname(createRequire(import.meta.url).resolve('dsh-steersman/package.json'));
  const source = await readFile(join(root, 'dist', 'page.js'), 'utf8');
  // Either sequence would change where the HTML parser ends the script.
  const script = source.replace(/<(?=\/script|!--)/gi, '\\x3c');
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${hash('sha256', script, 'base64')}'`,
    `connect-src ${archive ? "'none'" : "'self'"}`,
    "img-src data:; base-uri 'none'; form-action 'none'",
  ];
  const data = archive
    ? `<script type="application/json" id="archive">${JSON.stringify(archive).replaceAll('<', '\\u003c')}</script>`
    : '';
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Steersman inspector</title>
<link rel="icon" href="data:image/svg+xml,${ICON}">
</head>
<body>
<noscript>The inspector needs JavaScript.</noscript>
${data}
<script>${script}</script>
</body>
</html>
`;
}
