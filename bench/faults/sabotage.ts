import { eventually, required } from '@inquest/testing';
import { kill, poison, type Stage } from './catalogue';
import type { Guarantee } from './check';

const DIAGNOSIS = '(SELECT id FROM diagnostics WHERE service = $1)';
const JOB = `name = 'advanceRun' AND payload ->> 'runId' = (SELECT current_run_id FROM diagnostics WHERE service = $1)`;

function onLastTurn({ world, traffic }: Stage, token: string, tamper: () => Promise<unknown>): Promise<void> {
  world.traps.set(token, () => {
    world.traps.delete(token);
    return tamper();
  });
  return traffic.visit({ token });
}

/** Makes the tool audit and the run's steps both forget that a call finished, and restarts the run. */
function forgetCall(stage: Stage, token: string, tool: string, status: string): Promise<void> {
  return onLastTurn(stage, token, () =>
    stage.cluster.stores.sql(
      `WITH call AS (UPDATE tool_audits SET status = $3 WHERE diagnostic_id = ${DIAGNOSIS} AND tool = $2 RETURNING step_id),
            step AS (UPDATE steps SET status = 'running' WHERE id IN (SELECT step_id FROM call)),
            evidence AS (DELETE FROM evidence WHERE step_id IN (SELECT step_id FROM call))
       UPDATE diagnostics SET epoch = epoch + 1 WHERE service = $1`,
      [token, tool, status],
    ),
  );
}

const stutter = (): TransformStream<string, string> =>
  new TransformStream({ transform: (text, out) => out.enqueue(text.replace(/^id: 1\n[^]*?\n\n/m, '$&$&')) });

/** Each breaks one guarantee from outside the product, on a diagnosis of its own. */
export const SABOTAGE: Record<Guarantee, (stage: Stage) => Promise<unknown>> = {
  async 'nothing acknowledged is lost'({ traffic, cluster }) {
    await traffic.visit({ token: 'case-1', pushed: true });
    await cluster.stores.sql("DELETE FROM alerts WHERE service = 'case-1'");
  },

  async 'each diagnosis ends once, with one report'({ traffic, cluster }) {
    await traffic.visit({ token: 'case-2' });
    await cluster.stores.sql(`DELETE FROM reports WHERE diagnostic_id = ${DIAGNOSIS}`, ['case-2']);
  },

  'no finished tool call is repeated': (stage) => forgetCall(stage, 'case-3', 'logs', 'started'),

  'no approved write runs twice': (stage) => forgetCall(stage, 'case-4-write', 'restart', 'needs_approval'),

  'each stream has each event once, in order': ({ traffic, cluster }) =>
    traffic.visit({
      token: 'case-5',
      follower: cluster.clientThrough((response) => {
        const text = response.body?.pipeThrough(new TextDecoderStream()).pipeThrough(stutter());
        return new Response(text?.pipeThrough(new TextEncoderStream()), response);
      }),
    }),

  'work resumes within 15 s': (stage) =>
    onLastTurn(stage, 'case-6', async () => {
      await kill(stage, required(await stage.cluster.workerOf('case-6'), 'a worker for the case'));
      await stage.cluster.stores.sql(`UPDATE outbox SET due_at = now() + interval '16 s' WHERE ${JOB}`, ['case-6']);
    }),

  /** The job is dropped silently. */
  async 'a job that kills its worker fails, and nothing else does'(stage) {
    let dropped = false;
    void poison(stage, 'case-7-poison', async () => {
      await stage.cluster.stores.sql(`UPDATE outbox SET failed_at = now() WHERE ${JOB}`, ['case-7-poison']);
      dropped = true;
    });
    await eventually(() => dropped);
  },
};
