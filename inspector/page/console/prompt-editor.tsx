import { useState } from 'react';
import type { WorkflowContext } from '../../../machines/workflow/context.ts';
import { effectivePrompt, type Task } from '../../../machines/workflow/task/task.ts';
import { useAction, useRoute } from '../data/hooks.ts';
import { dateAndTime } from '../kit/format.ts';
import { useToast } from '../kit/toast.tsx';

interface Props {
  session: string;
  workflow: WorkflowContext;
  task: Task;
}

/** A task's baseline beside its effective prompt, which a person can revise or roll back. */
export function PromptEditor({ session, workflow, task }: Props) {
  const [draft, setDraft] = useState<string>();
  const [reason, setReason] = useState('');
  /** The workflow's revision when the person began to write, so that nothing they have not seen is overwritten. */
  const [basis, setBasis] = useState<number>();
  const [refusal, setRefusal] = useState<string>();
  const [route] = useRoute();
  const toast = useToast();
  const revise = useAction('revisePrompt');
  const rollBack = useAction('rollBackPrompt');

  const current = effectivePrompt(task);
  const text = draft ?? current.text;
  const locked = revise.locked ?? (route.at && 'This is an earlier moment. Go back to the live end to edit.');
  const hindrance = locked ?? (reason.trim() ? undefined : 'Give a reason first.');
  const isOff = hindrance !== undefined || revise.isPending || rollBack.isPending;
  const edit = {
    session,
    workflowId: workflow.id,
    taskId: task.id,
    reason,
    expectedRevision: basis ?? workflow.revision,
  };

  function reset() {
    setDraft(undefined);
    setReason('');
    setBasis(undefined);
    setRefusal(undefined);
  }
  const submit = (sent: Promise<string>) =>
    sent.then(
      (answer) => {
        reset();
        toast({ text: answer, tone: 'good' });
      },
      ({ message }: Error) => {
        setRefusal(message);
        setBasis(undefined);
      },
    );
  const writing = (set: (value: string) => void) => (event: { target: { value: string } }) => {
    set(event.target.value);
    setBasis(basis ?? workflow.revision);
  };

  return (
    <>
      <div className="pair">
        <label>
          <h4>Baseline prompt</h4>
          <textarea readOnly value={task.prompts[0].text} />
        </label>
        <label>
          <h4>Effective prompt, revision {current.revision}</h4>
          <textarea readOnly={locked !== undefined} value={text} onChange={writing(setDraft)} />
        </label>
      </div>
      {locked ? (
        <p className="faint">{locked}</p>
      ) : (
        <div className="line">
          <label className="field grow">
            Reason
            <input
              value={reason}
              placeholder="Why it changes. The model is told."
              onChange={writing(setReason)}
            />
          </label>
          {draft !== undefined && (
            <button type="button" className="button" onClick={reset}>
              Discard
            </button>
          )}
          <button
            type="button"
            className="button primary"
            title={hindrance}
            disabled={isOff || text === current.text}
            onClick={() => submit(revise.mutateAsync({ ...edit, text }))}
          >
            Save revision
          </button>
        </div>
      )}
      {refusal && (
        <p className="refused" role="alert" data-tone="bad">
          {refusal}
        </p>
      )}
      {task.prompts.length > 1 && (
        <ol className="rows" aria-label="Prompt history">
          {task.prompts.toReversed().map(({ revision, source, actor, at, reason: why, text: wording }) => (
            <li key={revision} className="line">
              <details className="grow">
                <summary>
                  <strong>Revision {revision}</strong> {why}{' '}
                  <span className="faint">
                    {source === 'human' ? 'revised' : source} by {actor} · {dateAndTime(at)}
                  </span>
                </summary>
                <pre className="output">{wording}</pre>
              </details>
              {wording !== current.text && (
                <button
                  type="button"
                  className="button"
                  title={hindrance}
                  disabled={isOff}
                  onClick={() => submit(rollBack.mutateAsync({ ...edit, rollbackTo: revision }))}
                >
                  Roll back to {revision}
                </button>
              )}
            </li>
          ))}
        </ol>
      )}
    </>
  );
}
