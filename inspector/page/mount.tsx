/// <reference types="vite/client" />
import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { type Setting, SettingContext } from './data/hooks.ts';
import { Boundary } from './kit/boundary.tsx';
import { Toasts } from './kit/toast.tsx';
import { App } from './shell/app.tsx';

const styles = import.meta.glob<string>('./**/*.css', { query: '?inline', import: 'default', eager: true });

/** Renders the inspector into an element, styles `scope` for it, and gives a function that removes it. */
export function mount(element: Element, scope: Document | ShadowRoot, setting: Setting): () => void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(Object.values(styles).join('\n'));
  scope.adoptedStyleSheets = [sheet];

  // The server is on loopback, so the browser's being offline says nothing about it.
  const queries = {
    retry: false,
    networkMode: 'always',
    structuralSharing: false,
    refetchOnWindowFocus: false,
  } as const;
  const client = new QueryClient({ defaultOptions: { queries, mutations: { networkMode: 'always' } } });
  const root = createRoot(element);
  element.classList.add('steersman');
  root.render(
    <SettingContext value={setting}>
      <QueryClientProvider client={client}>
        <Toasts>
          <Boundary>
            <App />
          </Boundary>
        </Toasts>
      </QueryClientProvider>
    </SettingContext>,
  );
  return () => root.unmount();
}
