import { Options } from '../../shell/options.ts';
import { type Invocation, pathOf } from '../../shell/run/invocation.ts';
import { UNKNOWN } from '../../shell/words.ts';
import type { CommandRule, Rule } from '../rule.ts';
import { destroysData, SCRATCH_NAME } from './sql.ts';

const DUMP_FIRST = 'Take a dump first, and let the user confirm which database this is.';
const SQL: Rule = {
  id: 'sql-destroy',
  reason: 'drops or empties stored data',
  safer: `Try it between BEGIN and ROLLBACK. ${DUMP_FIRST}`,
};
const DROPPING: Rule = { id: 'database-drop', reason: 'drops or empties a database', safer: DUMP_FIRST };
const RESETTING: Rule = {
  id: 'database-reset',
  reason: "drops the application's data",
  safer: 'Write a forward migration, or run it against a test database.',
};

const MONGO_DESTROYS =
  /\b(dropDatabase|drop)\s*\(\s*\)|\b(deleteMany|remove)\s*\(|\b(dropDatabase|drop)["']?\s*:/;
const DATA_PORT = /:(9200|9243|5984|6333|8086|8123|8983|15672)\b|elastic|opensearch|\/\/es[.-]/;

/** Each argument and the input, any of which may be a query. */
const queries = ({ args, stdin }: Invocation) => [
  ...args.map((arg) => arg.replace(/^(--[\w-]+=|-[ceqQ](?=\S))/, '')),
  stdin ?? '',
];
const hasDestructiveSql = (it: Invocation) => queries(it).some(destroysData);
const notForTests = ({ args, env }: Invocation) =>
  ![...env, ...args].some((word) => /(_ENV|^--env)=test(ing)?$/.test(word));

export const databaseRules: CommandRule[] = [
  {
    ...SQL,
    programs: `psql pgcli mysql mariadb mycli mysqlsh sqlcmd sqlplus clickhouse clickhouse-client cqlsh cockroach snowsql
      snow usql trino presto beeline hive spark-sql influx bq turso wrangler supabase prisma heroku pscale`,
    judge: hasDestructiveSql,
  },
  {
    ...SQL,
    programs: 'sqlite3 sqlite duckdb litecli',
    judge(it) {
      const [file = ':memory:'] = new Options(it.args, '-cmd -init -separator -c').operands;
      return (
        file !== ':memory:' &&
        file !== '' &&
        hasDestructiveSql(it) && [{ kind: 'overwrite', path: pathOf(it, file), wipes: true }]
      );
    },
  },
  {
    ...DROPPING,
    programs: 'dropdb',
    judge: ({ args }) => !SCRATCH_NAME.test(new Options(args, '-h -p -U').operands[0] ?? ''),
  },
  { ...DROPPING, programs: 'pg_dropcluster pg_resetwal', unless: /-n/ },
  {
    ...DROPPING,
    programs: 'pg_restore',
    when: /-c|--clean/,
    judge: ({ args }) => args.some((arg) => /^(-d|--dbname)/.test(arg)),
  },
  { ...DROPPING, programs: 'mysqladmin mariadb-admin', when: /drop/ },
  { ...DROPPING, programs: 'mongorestore mongoimport', when: /--drop/ },
  {
    ...DROPPING,
    programs: 'mongo mongosh',
    judge: (it) =>
      queries(it).some((query) => MONGO_DESTROYS.test(query.replace(/"[^"\n]*"|'[^'\n]*'/g, '""'))),
  },
  {
    ...DROPPING,
    programs: 'redis-cli valkey-cli keydb-cli',
    judge({ args, stdin }) {
      const [verb = stdin ?? '', ...keys] = new Options(args, '-h -p -a -n -u -s --user --pass --pattern')
        .operands;
      if (/^eval$/i.test(verb)) return /flush|keys.*del|del.*keys/i.test(keys[0]?.slice(0, 500) ?? '');
      return (
        /^flush(all|db)\b/im.test(verb) ||
        (/^(del|unlink)$/i.test(verb) && keys.some((key) => key[0] === UNKNOWN))
      );
    },
  },
  {
    ...DROPPING,
    programs: 'cypher-shell',
    judge: (it) => queries(it).some((query) => /\bdetach delete\b|^drop database/i.test(query)),
  },
  {
    ...DROPPING,
    programs: 'etcdctl consul',
    when: /del(ete)?/,
    judge: ({ args }) => args.some((arg) => /^--?(prefix|from-key|recurse)/.test(arg)),
  },
  { ...DROPPING, programs: 'kafka-topics kafka-delete-records rpk', when: /(--)?delete|--offset-json-file/ },
  {
    ...DROPPING,
    programs: 'rabbitmqctl rabbitmqadmin',
    when: /(force_)?reset|purge(_queue)?|delete(_vhost|_queue)?/,
  },
  { ...DROPPING, programs: 'influx', when: /^(bucket )?delete/ },
  {
    ...DROPPING,
    programs: 'curl http xh',
    when: /(-X|--request=)?DELETE|\S+_delete_by_query\S*/i,
    judge: ({ args }) => args.some((arg) => DATA_PORT.test(arg)),
  },
  {
    ...RESETTING,
    programs: 'prisma',
    when: /migrate reset|--force-reset|--accept-data-loss/,
    judge: notForTests,
  },
  {
    ...RESETTING,
    programs: 'rails rake',
    when: /db:(drop|reset|purge|truncate_all|schema:load|structure:load|migrate:reset|seed:replant)(:all)?/,
    judge: notForTests,
  },
  {
    ...RESETTING,
    programs: 'artisan sail',
    when: /migrate:(fresh|reset|refresh)|db:wipe/,
    judge: notForTests,
  },
  {
    ...RESETTING,
    programs: 'manage.py django-admin django',
    when: /flush|reset_db|reset_schema|migrate \w+ zero/,
  },
  { ...RESETTING, programs: 'alembic flask', when: /downgrade base/, unless: /--sql/ },
  { ...RESETTING, programs: 'mix', when: /ecto\.(drop|reset)/, judge: notForTests },
  { ...RESETTING, programs: 'console symfony', when: /doctrine:(database|schema):drop/, judge: notForTests },
  {
    ...RESETTING,
    programs: 'sequelize sequelize-cli typeorm knex mikro-orm',
    when: /db:drop|db:migrate:undo:all|schema:(drop|fresh)|migration:fresh|migrate:rollback --all/,
    judge: notForTests,
  },
  { ...RESETTING, programs: 'liquibase mvn gradle gradlew', when: /flyway:?clean|(liquibase:)?drop-?all/i },
  { ...RESETTING, programs: 'drizzle-kit', when: /push .*--force/, judge: notForTests },
  { ...RESETTING, programs: 'flyway', when: /clean/ },
  {
    ...RESETTING,
    programs: 'dotnet diesel sqlx supabase wp',
    when: /(database|db) (drop|reset|clean)|database update 0|site empty/,
  },
  {
    ...RESETTING,
    programs: 'dbmate goose migrate drush atlas',
    when: /drop|reset|sql[:-]drop|schema clean|down -all/,
  },
  {
    ...RESETTING,
    programs: 'npm pnpm yarn bun make just task',
    when: /(db|database)[:_-](drop|reset|wipe|nuke)|(drop|reset|wipe)[:_-](db|database)/,
    unless: /-n/,
    judge: notForTests,
  },
];
