import type { Output } from '@inquest/contracts';
import { Anchor, Button, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAction, useCan } from '../api';
import { OutcomeBadge, Section, Time } from '../ui';
import { IncidentAnswer } from './IncidentAnswer';
import { VerdictLine } from './IncidentCells';
import { useText } from './text';

interface Props {
  incident: Output<'getIncident'>;
}

function DiagnoseButton({ incident: { id, diagnosis } }: Props): ReactNode {
  const t = useText();
  const can = useCan();
  const start = useAction('diagnoseIncident');
  if (!can('diagnostics:write')) return null;
  return (
    <Button
      size="xs"
      variant={diagnosis ? 'default' : 'filled'}
      loading={start.isPending}
      onClick={() => start.mutate({ id })}
    >
      {diagnosis ? t.diagnoseAgain : t.diagnose}
    </Button>
  );
}

/** The answer, or why there is none. */
export function IncidentDiagnosis({ incident }: Props): ReactNode {
  const t = useText();
  const { diagnosis, skipped } = incident;
  if (!diagnosis)
    return (
      <Section title={t.diagnosis} actions={<DiagnoseButton incident={incident} />}>
        <VerdictLine incident={incident} />
      </Section>
    );
  // The key makes the diagnosis load again when a colleague corrects the cause.
  return (
    <IncidentAnswer key={`${diagnosis.id} ${diagnosis.correctedCause}`} id={diagnosis.id} recovery={incident.recovery}>
      <Group gap="xs">
        <Button size="xs" component={Link} href={`/diagnostics/${diagnosis.id}`}>
          {t.openDiagnosis}
        </Button>
        <DiagnoseButton incident={incident} />
        {skipped && (
          <Text size="sm" c="dimmed">
            {t.notAgain + t.skipped[skipped]}
          </Text>
        )}
      </Group>
    </IncidentAnswer>
  );
}

export function OtherDiagnoses({ incident: { diagnosis, diagnoses } }: Props): ReactNode {
  const t = useText();
  const others = diagnoses.filter(({ id }) => id !== diagnosis?.id);
  if (others.length === 0) return null;
  return (
    <Section title={t.earlier}>
      <Stack gap="xs">
        {others.map((other) => (
          <Group key={other.id} gap={6} fz="sm">
            <OutcomeBadge {...other} />
            <Anchor component={Link} href={`/diagnostics/${other.id}`} size="sm">
              {other.correctedCause ?? other.headline ?? t.openDiagnosis}
            </Anchor>
            <Time value={other.createdAt} format="ago" />
          </Group>
        ))}
      </Stack>
    </Section>
  );
}
