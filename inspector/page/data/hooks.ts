import { queryOptions, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { createContext, useContext, useSyncExternalStore } from 'react';
import type * as z from 'zod/mini';
import type { Endpoints } from '../../server/endpoints.ts';
import type { Router } from './route.ts';
import { useHasToken } from './token.ts';
import type { Transport } from './transport.ts';

type NameOf<Kind> = {
  [Name in keyof Endpoints]: Endpoints[Name]['kind'] extends Kind ? Name : never;
}[keyof Endpoints];
export type Input<Name extends keyof Endpoints> = z.input<Endpoints[Name]['input']>;
export type Answer<Name extends keyof Endpoints> = Awaited<ReturnType<Endpoints[Name]['run']>>;

export interface Setting {
  transport: Transport;
  router: Router;
  /** Inside another page, which owns the address bar, the title and the keyboard. */
  embedded?: boolean;
}

export const SettingContext = createContext<Setting | undefined>(undefined);

export function useSetting(): Setting {
  const setting = useContext(SettingContext);
  if (!setting) throw new Error('The inspector’s components must be rendered by `mount`.');
  return setting;
}

export function useRoute() {
  const { router } = useSetting();
  return [useSyncExternalStore(router.subscribe, router.get), router.go] as const;
}

export interface AskOptions {
  /** Whether to ask again each time the open session gains an event, and after an action. By default it does. */
  live?: boolean;
  enabled?: boolean;
  /** Also ask again this often, for what changes apart from the open session. */
  everyMs?: number;
}

function askOptions<Name extends NameOf<'query'>>(transport: Transport, name: Name, input: Input<Name>) {
  return queryOptions({
    queryKey: ['fixed', name, input] as unknown[],
    queryFn: () => transport.call(name, input) as Promise<Answer<Name>>,
    staleTime: Infinity,
  });
}

/**
 * The answer of a query, as a TanStack Query result.
 *
 * @example
 * const evidence = useAsk('evidence', { session: session.id });
 */
export function useAsk<Name extends NameOf<'query'>>(
  name: Name,
  input: Input<Name>,
  { live = true, enabled, everyMs }: AskOptions = {},
) {
  const { transport } = useSetting();
  return useQuery({
    ...askOptions(transport, name, input),
    ...(live && { queryKey: ['live', name, input] as unknown[], staleTime: 0 }),
    enabled,
    // An answer that says `reading` is partial: the server is still going through a long journal.
    refetchInterval: ({ state }) =>
      !transport.archive &&
      ((state.data as { reading?: boolean } | undefined)?.reading ? 200 : (everyMs ?? false)),
  });
}

/** An action, as a TanStack Query mutation. `locked` says why it cannot be run here, if it cannot. */
export function useAction<Name extends NameOf<'action'>>(name: Name) {
  const { transport } = useSetting();
  const client = useQueryClient();
  const hasToken = useHasToken();
  const mutation = useMutation({
    mutationFn: (input: Input<Name>) => transport.call(name, input) as Promise<Answer<Name>>,
    onSuccess: () => void client.invalidateQueries({ queryKey: ['live'] }),
  });
  const needsToken = transport.guarded && !hasToken;
  const locked = transport.archive
    ? 'An exported page is read-only.'
    : (needsToken || undefined) && 'This needs the link that `steersman inspect` printed.';
  return { ...mutation, locked };
}
