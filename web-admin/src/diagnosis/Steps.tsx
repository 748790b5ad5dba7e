import { formatValue } from '@inquest/analysis/units';
import type { Evidence, Step } from '@inquest/contracts';
import { Group, Loader, Text } from '@mantine/core';
import { IconBan, IconCircleCheck, IconCircleDashed, IconCircleX, IconHandStop } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Section } from '../ui';
import { useFirst } from './Claims';
import classes from './Diagnosis.module.css';
import { Citations } from './evidence/Citations';
import { useText } from './text';

const MARKS = {
  ok: [IconCircleCheck, 'green'],
  empty: [IconCircleDashed, 'gray'],
  failed: [IconCircleX, 'red'],
  cancelled: [IconBan, 'gray'],
  awaiting_approval: [IconHandStop, 'violet'],
} as const;

export function StatusMark({ status }: Pick<Step, 'status'>): ReactNode {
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

export function Steps({ steps, evidence }: { steps: Step[]; evidence: Evidence[] }): ReactNode {
  const t = useText();
  const [shown, more] = useFirst(steps, 40);
  if (steps.length === 0) return null;
  const results = evidence.filter(({ kind }) => kind !== 'finding');
  return (
    <Section title={t.steps}>
      <ol className={classes.rows}>
        {shown.map(({ id, kind, origin, status, tool, connectionName, error, durationMs, arguments: { query } }) => (
          <li key={id}>
            <Group gap={8} wrap="nowrap">
              <StatusMark status={status} />
              <Text size="sm" flex={1} miw={0} truncate>
                {kind === 'tool' ? `${connectionName} · ${tool}` : t.stepKinds[kind]}{' '}
                <Text span size="xs" c="dimmed">
                  {[origin !== 'plan' && t.origins[origin], kind === 'tool' && typeof query === 'string' && query]
                    .filter(Boolean)
                    .join(' · ')}
                </Text>
              </Text>
              <Text size="xs" c="dimmed" flex="none">
                {[
                  status !== 'ok' && t.statuses[status],
                  durationMs !== null && formatValue(Math.round(durationMs) || 1, 'milliseconds'),
                ]
                  .filter(Boolean)
                  .join(' · ')}
              </Text>
              <Citations ids={results.filter(({ stepId }) => stepId === id).map((item) => item.id)} />
            </Group>
            {error && (
              <Text size="xs" c="red" ml={24}>
                {error}
              </Text>
            )}
          </li>
        ))}
      </ol>
      {more}
    </Section>
  );
}
