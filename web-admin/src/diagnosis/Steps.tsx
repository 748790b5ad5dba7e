import { formatValue } from '@inquest/analysis/units';
import type { Evidence, Step } from '@inquest/contracts';
import { Group, Loader, Text } from '@mantine/core';
import { IconBan, IconCircleCheck, IconCircleDashed, IconCircleX, IconHandStop } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { ApprovalCard } from '../approvals/ApprovalCard';
import { Section } from '../ui';
import { useFirst } from './Claims';
import classes from './Diagnosis.module.css';
import { Citations } from './evidence/Citations';
import { diagnosisRunOf, type Chain } from './live/apply-events';
import { useText } from './text';

const MARKS = {
  ok: [IconCircleCheck, 'green'],
  empty: [IconCircleDashed, 'gray'],
  failed: [IconCircleX, 'red'],
  cancelled: [IconBan, 'gray'],
  awaiting_approval: [IconHandStop, 'violet'],
} as const;

function StatusMark({ status }: Pick<Step, 'status'>): ReactNode {
  const label = useText().statuses[status];
  if (status === 'running') return <Loader size={16} color="blue" flex="none" role="img" aria-label={label} />;
  const [Picture, colour] = MARKS[status];
  return (
    <Picture
      size={16}
      color={`var(--mantine-color-${colour}-text)`}
      style={{ flex: 'none' }}
      role="img"
      title={label}
    />
  );
}

export function Steps({ chain }: { chain: Chain }): ReactNode {
  const t = useText();
  const steps = chain.steps.filter(({ runId }) => runId === diagnosisRunOf(chain));
  if (steps.length === 0) return null;
  return (
    <Section title={t.steps}>
      <StepList steps={steps} evidence={chain.evidence} />
    </Section>
  );
}

/** Shows the calls that wait for approval. Those that were decided appear in their step and its audit. */
export function Approvals({ steps }: { steps: Step[] }): ReactNode {
  return steps.map(
    ({ id, status, approvalId }) =>
      status === 'awaiting_approval' && approvalId && <ApprovalCard key={id} approvalId={approvalId} />,
  );
}

export function StepList({ steps, evidence }: { steps: Step[]; evidence: Evidence[] }): ReactNode {
  const [shown, more] = useFirst(steps, 40);
  const results = evidence.filter(({ kind }) => kind !== 'finding');
  return (
    <>
      <ol className={classes.rows}>
        {shown.map((step) => (
          <StepRow
            key={step.id}
            step={step}
            evidenceIds={results.filter(({ stepId }) => stepId === step.id).map(({ id }) => id)}
          />
        ))}
      </ol>
      {more}
    </>
  );
}

const dotted = (...parts: unknown[]): string => parts.filter((part) => part && typeof part === 'string').join(' · ');

function StepRow({ step, evidenceIds }: { step: Step; evidenceIds: string[] }): ReactNode {
  const t = useText();
  const { kind, origin, status, connectionName, durationMs, usage } = step;
  const detail =
    kind === 'tool'
      ? dotted(
          origin !== 'plan' && t.origins[origin],
          origin === 'plan' && step.round === 0 && t.scan,
          step.arguments.query,
        )
      : dotted(connectionName, usage && t.tokens(usage.inputTokens + usage.outputTokens));
  return (
    <li>
      <Group gap={8} wrap="nowrap">
        <StatusMark status={status} />
        <Text size="sm" flex={1} miw={0} truncate>
          {kind === 'tool' ? dotted(connectionName, step.tool) : t.stepKinds[kind]}{' '}
          <Text span size="xs" c="dimmed">
            {detail}
          </Text>
        </Text>
        <Text size="xs" c="dimmed" flex="none">
          {dotted(
            status !== 'ok' && t.statuses[status],
            durationMs !== null && formatValue(Math.ceil(durationMs), 'milliseconds'),
          )}
        </Text>
        <Citations ids={evidenceIds} />
      </Group>
      {step.error && (
        <Text size="xs" c="red" ml={24}>
          {step.error}
        </Text>
      )}
    </li>
  );
}
