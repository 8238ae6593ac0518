import { fragmentRouter } from './data/route.ts';
import { currentToken } from './data/token.ts';
import { archiveTransport, httpTransport } from './data/transport.ts';
import { mount } from './mount.tsx';

const archive = document.getElementById('archive')?.textContent;
const transport = archive ? archiveTransport(JSON.parse(archive)) : httpTransport(currentToken);

mount(document.body.appendChild(document.createElement('div')), document, {
  transport,
  router: fragmentRouter(),
});
