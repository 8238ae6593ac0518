import { Options } from '../../shell/options.ts';
import type { CommandRule, Rule } from '../rule.ts';

const ENGINES = 'docker podman nerdctl docker-compose podman-compose';
const KUBECTL_VALUES =
  '-n -l -o -f -k -s --namespace --context --cluster --kubeconfig --selector --filename --grace-period --field-selector --timeout';
/** Kinds that a controller makes again, or that hold nothing. */
const REPLACEABLE = /^(pods?|po|jobs?|replicasets?|rs|events?|ev|hpa|endpoints|leases?)([/.]|$)/i;

const VOLUMES: Rule = {
  id: 'container-volumes',
  reason: 'deletes container volumes and the data in them',
  safer: 'Remove the containers and keep their volumes, or back the volumes up first.',
};
const CLUSTER: Rule = {
  id: 'cluster-delete',
  reason: 'deletes cluster resources, and any data that they own',
  safer: 'Preview it with a dry run, and let the user confirm the cluster.',
};

export const containerRules: CommandRule[] = [
  {
    ...VOLUMES,
    programs: ENGINES,
    when: /^(\S+ ){0,4}(volume (rm|remove|prune)|system reset|machine (rm|reset))/,
    unless: /exec|run/,
  },
  {
    ...VOLUMES,
    programs: ENGINES,
    when: /(prune|down|rm) (\S+ ){0,12}(--volumes(=true)?|-[a-z]*v[a-z]*)/,
    unless: /exec|run/,
  },
  {
    ...CLUSTER,
    programs: 'kubectl oc k microk8s k3s',
    judge({ args }) {
      const options = new Options(args, KUBECTL_VALUES);
      const [verb, kinds = '', ...rest] = options.operands.filter((word) => word !== 'kubectl');
      if (verb === 'drain') return options.has('--delete-emptydir-data', '--delete-local-data');
      if (verb === 'apply' || verb === 'replace')
        return options.has('--prune') || (verb === 'replace' && options.has('--force'));
      return (
        verb === 'delete' &&
        ![...kinds.split(','), ...rest.filter((word) => word.includes('/'))].every((kind) =>
          REPLACEABLE.test(kind),
        )
      );
    },
  },
  { ...CLUSTER, programs: 'helm helmfile', when: /^(-\S+ (\S+ )?){0,4}(uninstall|delete|del|un|destroy)/ },
  {
    ...CLUSTER,
    programs: 'eksctl kops kind k3d minikube colima argocd flux lxc incus multipass',
    when: /delete|uninstall|purge/,
    unless: /exec|image|cache/,
  },
  { ...CLUSTER, programs: 'kubeadm talosctl', when: /reset/ },
  { ...CLUSTER, programs: 'vagrant', when: /^destroy/ },
];
