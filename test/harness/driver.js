// A plugin that plays the human, and opens sessions in ways that the headless runner cannot.
import { randomUUID } from 'node:crypto';

export const name = 'test-driver';
export const inject = ['agents', 'tools'];

export function apply(ctx, { answers, approvals, planMode, allowsFirst, turns, resume, fork }) {
  if (answers) {
    ctx.inject(['userQuestions'], ({ userQuestions }) => {
      userQuestions.registerProvider({
        async ask({ questions: [{ id, question }] }) {
          console.log(`asked: ${question}`);
          return { answers: [{ id, selected: [answers.shift()] }] };
        },
      });
    });
  }
  if (approvals) {
    ctx.on('approval/request', async ({ reason }) => {
      console.log(`approval asked: ${reason}`);
      return approvals.shift();
    });
  }
  if (planMode) ctx.on('agent/created', ({ agent }) => void ctx.get('planMode').set(agent, true));
  if (allowsFirst)
    ctx.on(
      'agent/created',
      () => void ctx.on('tools/pre-execute', async () => ({ kind: 'allow' }), { prepend: true }),
    );
  if (turns) {
    playTurns(ctx, { turns, resume, fork }).then(
      () => ctx.get('appExit')(0),
      (error) => {
        console.error(error);
        ctx.get('appExit')(1);
      },
    );
  }
}

async function playTurns(ctx, { turns, resume, fork }) {
  await ctx.get('loader').await();
  const agent = await openAgent(ctx, { resume, fork });
  for (const text of turns) {
    if (text.startsWith('/')) {
      const { result } = await ctx.get('commands').execute(agent, text, [], new AbortController().signal);
      console.log(`${text}: ${result.kind}: ${result.text}`);
    } else {
      agent.followup({
        id: randomUUID(),
        role: 'user',
        content: [{ type: 'text', text }],
        source: { kind: 'user' },
      });
      await agent.whenIdle();
    }
  }
  await ctx.get('sessions').flush(agent.session);
}

/** A new agent, a resumed one, or a fork of a resumed one after its first `fork.turns` turns. */
async function openAgent(ctx, { resume, fork }) {
  const { provider, model } = ctx.get('agentDefaultModel').currentSelection();
  const agentOptions = { provider, model };
  const fresh = { sessionId: `session-${randomUUID()}`, meta: { cwd: process.cwd() }, agentOptions };
  if (!resume) return (await ctx.agents.create(fresh)).agent;
  const { agent } = await ctx.agents.resume({ resumeSessionId: resume, agentOptions });
  if (!fork) return agent;
  const { events } = agent.session;
  const seed = events.slice(0, events.filter(({ type }) => type === 'turn/end')[fork.turns - 1].seq + 1);
  const meta = { ...fresh.meta, parentSession: resume, seedLength: seed.length };
  return (await ctx.agents.create({ ...fresh, seed, meta })).agent;
}
