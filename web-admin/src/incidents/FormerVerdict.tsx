import type { Output } from '@inquest/contracts';
import { Alert, Anchor, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Time } from '../ui';
import { useGroupingText } from './grouping-text';

/** The verdict that went stale or was overturned, and the time of the next look. */
export function FormerVerdict({ incident }: { incident: Output<'getIncident'> }): ReactNode {
  const t = useGroupingText();
  const { staleDiagnosticId, changedFromId, diagnoses, lookAgainAt } = incident;
  const former = diagnoses.find(({ id }) => id === (staleDiagnosticId ?? changedFromId));
  return (
    <>
      {former?.headline && (
        <Alert color="gray" p="sm" role="status" title={staleDiagnosticId ? t.stale : t.changed}>
          <Anchor component={Link} href={`/diagnostics/${former.id}`} size="sm">
            {former.correctedCause ?? former.headline}
          </Anchor>
        </Alert>
      )}
      {lookAgainAt && (
        <Text size="sm" c="dimmed">
          {t.looksAgain} <Time value={lookAgainAt} />
        </Text>
      )}
    </>
  );
}
