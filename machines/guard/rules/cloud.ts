import { Options } from '../../shell/options.ts';
import type { CommandRule, Rule } from '../rule.ts';

const INFRASTRUCTURE: Rule = {
  id: 'infrastructure-destroy',
  reason: 'destroys deployed infrastructure or its state',
  safer: 'Show the user a plan or a preview, and let them apply it.',
};
const STORAGE: Rule = {
  id: 'cloud-storage-delete',
  reason: 'deletes stored objects',
  safer: 'List them, or use a dry run, and ask the user.',
};
const RESOURCE: Rule = {
  id: 'cloud-delete',
  reason: 'deletes a hosted resource and its data',
  safer: 'Describe the resource to the user, and let them delete it.',
};
const PUBLISHED: Rule = {
  id: 'hosted-code-delete',
  reason: 'deletes a hosted repository, release or package',
  safer: 'Archive or deprecate it, or let the user delete it.',
};

const PROVIDER_APIS =
  /^https:\/\/([^/]+\.)?(api\.[^/]+|gitlab\.com|googleapis\.com|amazonaws\.com|azure\.com|firebaseio\.com)(\/|$)/;

export const cloudRules: CommandRule[] = [
  {
    ...INFRASTRUCTURE,
    programs: 'terraform tofu terragrunt cdktf',
    when: /-{0,2}destroy(-all|=true)?|state (rm|push)|workspace delete/,
    unless: /plan|show/,
  },
  { ...INFRASTRUCTURE, programs: 'pulumi', when: /destroy|down|stack rm|state delete/, unless: /preview/ },
  {
    ...INFRASTRUCTURE,
    programs: 'cdk aws-cdk sam serverless sls sst amplify azd copilot eb',
    when: /destroy|delete|remove|down|terminate/,
  },
  { ...STORAGE, programs: 'aws', when: /s3 (rm|rb)|s3 sync .*--delete/ },
  {
    ...STORAGE,
    programs: 'gsutil',
    when: /rm|rb|rsync (\S+ ){0,8}-\w*d\w*/,
    unless: /rsync (\S+ ){0,8}-\w*n\w*/,
  },
  { ...STORAGE, programs: 'gcloud', when: /storage rm|--delete-unmatched-destination-objects/ },
  { ...STORAGE, programs: 'rclone', when: /purge|delete(file)?|sync|cleanup/, unless: /-n|config/ },
  {
    ...STORAGE,
    programs: 's3cmd s5cmd mc b2 azcopy',
    when: /rm|rb|del|remove|delete\S*|--(delete\S*|remove)/,
    unless: /alias|config/,
  },
  { ...STORAGE, programs: 'hdfs hadoop', when: /-rmr?|-format|-expunge/ },
  {
    ...RESOURCE,
    programs: 'aws',
    judge({ args }) {
      const { operands } = new Options(args, '--profile --region --endpoint-url --output --query');
      const verb = operands[1] ?? '';
      return (
        /^((batch-|admin-)?delete|terminate|purge|deregister|destroy|close-account|schedule-key-deletion)/.test(
          verb,
        ) && !/-(tags?|tagging|message)$/.test(verb)
      );
    },
  },
  { ...RESOURCE, programs: 'bq', when: /rm|truncate/ },
  {
    ...RESOURCE,
    programs: `gcloud az doctl hcloud linode-cli vultr-cli scw oci ibmcloud aliyun openstack civo exo cbt databricks confluent
      fly flyctl heroku railway netlify ntl wrangler firebase supabase neonctl neon pscale turso atlas render vault cf`,
    when: /([\w-]+:)*(delete(-batch|-?table|-service|-org|-space)?|destroy|purge|terminate)|pg:reset|database:remove|secrets disable/,
    unless:
      /^(config|logging read|logs|auth|extension|components|run(?! (services|jobs))|ssh)|--command|list|describe|show/,
  },
  { ...RESOURCE, programs: 'vercel doctl fly flyctl', when: /rm|remove/, unless: /ssh|env|alias|auth/ },
  {
    ...RESOURCE,
    programs: 'curl',
    when: /(-X ?|--request[ =])DELETE/,
    judge: ({ args }) => args.some((arg) => PROVIDER_APIS.test(arg)),
  },
  {
    ...PUBLISHED,
    programs: 'gh glab',
    when: /^(repo|release|issue|gist|project|secret|codespace) (delete|delete-asset)|^repo sync .*--force/,
  },
  { ...PUBLISHED, programs: 'gh glab', when: /^api (\S+ ){0,12}(-X ?|--method[ =])DELETE/i },
  { ...PUBLISHED, programs: 'npm pnpm yarn gem', when: /^(unpublish|yank)/ },
];
