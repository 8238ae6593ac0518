import { Options } from '../options.ts';
import { gitOptions } from '../read-only-git.ts';
import type { Invocation } from './invocation.ts';
import { listingWord } from './paths.ts';

/** A command that a program starts: shell source, or a program with its arguments. */
export interface Delegate {
  command: string | string[];
  machine?: Invocation['machine'];
  cwd?: string;
  stdin?: string;
}

type Reader = (args: string[], invocation: Invocation) => Delegate[];

const SSH_VALUES = '-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w';
const DOCKER_VALUES =
  '-H -c -f -p -l --host --context --config --file --project-name --profile --env-file --project-directory';
const CONTAINER_VALUES =
  `-e -u -w -v -p -l -h -m --env --env-file --user --workdir --volume --volumes-from --mount --publish --name
  --network --net --entrypoint --platform --label --hostname --memory --cpus --add-host --link --index --pull`.replace(
    /\s+/g,
    ' ',
  );
const RUNNER_VALUES =
  '-p -c -n -w -F -C -e --package --call --with --from --python --name --prefix --filter --workspace --dir --cwd --project --directory --spec --env-file';

/** Runs what follows `verb`, as `poetry run` does. With no verb, runs its operands, as `npx` does. */
const runner =
  (verb?: RegExp): Reader =>
  (args) => {
    const outer = new Options(args, RUNNER_VALUES, true);
    const named = verb?.test(outer.operands[0] ?? '') ?? false;
    if (verb && !named) return [];
    const inner = named ? new Options(outer.operands.slice(1), RUNNER_VALUES, true) : outer;
    const [name = '', ...rest] = inner.operands;
    const command = inner.value('-c', '--call') ?? [name.replace(/(?<=.)@[^/]*$/, ''), ...rest];
    return [{ command, cwd: outer.value('-C', '--dir', '--cwd', '--directory') }];
  };

/** `pnpm` and `yarn` also run a package's program with no verb at all. */
const packageManager: Reader = (args, invocation) => {
  const explicit = runner(/^(exec|dlx|x|run)$/)(args, invocation);
  if (
    explicit.length > 0 ||
    /^(rm|remove|unlink|install|link|patch)$/.test(new Options(args, RUNNER_VALUES).operands[0] ?? '')
  )
    return explicit;
  return runner()(args, invocation);
};

/** Runs what follows `--`. */
const afterDashes =
  (machine?: Delegate['machine'], verb?: string): Reader =>
  (args) =>
    args.includes('--') && (!verb || args.includes(verb))
      ? [{ command: args.slice(args.indexOf('--') + 1), machine }]
      : [];

/** Runs an option's value as shell source. */
const scriptOption =
  (options: string, machine?: Delegate['machine']): Reader =>
  (args) =>
    new Options(args, options).values(...options.split(' ')).map((command) => ({ command, machine }));

const ssh: Reader = (args) => {
  const afterHost = new Options(args, SSH_VALUES, true).operands.slice(1);
  const words = new Options(afterHost, SSH_VALUES, true).operands;
  return [{ command: words.length > 0 ? words.join(' ') : ['sh'], machine: 'remote' }];
};

const docker: Reader = (args, invocation) => {
  const [verb, ...rest] = new Options(args, DOCKER_VALUES, true).operands;
  if ((verb === 'compose' || verb === 'container') && verb !== invocation.program)
    return docker(rest, { ...invocation, program: verb });
  if (verb !== 'exec' && verb !== 'run') return [];
  const options = new Options(rest, CONTAINER_VALUES, true);
  const bare =
    verb === 'run' &&
    !invocation.program.endsWith('compose') &&
    !options.has('-v', '--volume', '--mount', '--volumes-from');
  return [
    {
      command: [...options.values('--entrypoint'), ...options.operands.slice(1)],
      machine: bare ? 'throwaway' : 'remote',
    },
  ];
};

const kubectl: Reader = (args, invocation) => {
  if (args.includes('--'))
    return afterDashes(args.includes('run') ? 'throwaway' : 'remote')(args, invocation);
  const [verb, , ...command] = new Options(args, '-n -c --namespace --container --context').operands;
  return verb === 'exec' ? [{ command, machine: 'remote' }] : [];
};

const fd: Reader = (args, { cwd }) => {
  const at = args.findIndex((arg) => /^(-[xX]|--exec(-batch)?)$/.test(arg));
  if (at < 0) return [];
  const found = listingWord({ cwd, program: 'fd', args: args.slice(0, at), filters: [] });
  return [{ command: [...args.slice(at + 1).filter((arg) => arg !== '{}'), found] }];
};

const parallel: Reader = (args, { stdin }) => {
  const words = new Options(args, '-j -n -N --jobs', true).operands;
  const at = words.indexOf(':::');
  const command = ['xargs', ...(at < 0 ? words : words.slice(0, at)).flatMap((word) => word.split(' '))];
  return [{ command, stdin: at < 0 ? stdin : words.slice(at + 1).join('\n') }];
};

const git: Reader = (args) => {
  const options = gitOptions(args);
  const [name, ...rest] = options.operands;
  const alias = options.values('-c').find((setting) => setting.startsWith(`alias.${name}=`));
  const expansion = alias?.slice(alias.indexOf('=') + 1).replace(/^!|^/, (bang) => (bang ? '' : 'git '));
  if (expansion) return [{ command: [expansion, ...rest].join(' '), cwd: options.value('-C') }];
  const at = args.indexOf('foreach');
  if (args[at - 1] !== 'submodule') return [];
  return [{ command: new Options(args.slice(at + 1), '', true).operands.join(' ') }];
};

/** `python -m NAME`, `php artisan` and `node path/to/program` run a program that goes by that name. */
const interpreter: Reader = (args) => {
  const module = args.indexOf('-m');
  if (module >= 0 && module < 3) return [{ command: args.slice(module + 1) }];
  const { operands } = new Options(args, '-c -e -p -r -W -X --eval --print --require --import', true);
  return operands.length > 1 ? [{ command: operands }] : [];
};

const READERS: [programs: string, Reader][] = [
  ['npx pnpx bunx uvx shx dotenv cross-env', runner()],
  ['npm', runner(/^(exec|x)$/)],
  ['pnpm yarn bun', packageManager],
  ['uv poetry pipenv pdm hatch rye pixi conda mamba micromamba pipx railway', runner(/^run$/)],
  ['bundle composer asdf rbenv pyenv', runner(/^exec$/)],
  ['doppler op aws-vault mise infisical', afterDashes()],
  ['python python2 python3 node tsx php ruby', interpreter],
  ['su runuser script', scriptOption('-c --command')],
  ['nix-shell', scriptOption('--run --command')],
  ['watch', (args) => [{ command: new Options(args, '-n --interval', true).operands.join(' ') }]],
  ['sshpass', (args) => [{ command: new Options(args, '-p -f -d', true).operands }]],
  ['lvm', (args) => [{ command: args }]],
  ['chroot', (args) => [{ command: args.slice(1), machine: 'remote' }]],
  ['ssh', ssh],
  ['docker podman nerdctl docker-compose podman-compose', docker],
  ['kubectl oc', kubectl],
  ['lxc incus multipass', afterDashes('remote', 'exec')],
  ['gcloud', scriptOption('--command', 'remote')],
  ['fly flyctl', scriptOption('-C --command', 'remote')],
  ['vagrant', scriptOption('-c --command', 'remote')],
  ['ansible', scriptOption('-a --args', 'remote')],
  [
    'heroku',
    (args) =>
      args[0] === 'run'
        ? [{ command: new Options(args.slice(1), '-a --app', true).operands.join(' '), machine: 'throwaway' }]
        : [],
  ],
  ['fd fdfind', fd],
  ['parallel', parallel],
  ['git', git],
];

const BY_PROGRAM = new Map(
  READERS.flatMap(([programs, reader]) => programs.split(' ').map((name) => [name, reader])),
);

/** The commands that a runner, a container tool or a remote shell starts. */
export function delegated(invocation: Invocation): Delegate[] {
  return (
    BY_PROGRAM.get(invocation.program.replace(/^(python3)\.\d+$/, '$1'))?.(invocation.args, invocation) ?? []
  );
}
