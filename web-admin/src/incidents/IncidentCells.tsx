import type { Incident } from '@inquest/contracts';
import { Badge, Group, Text } from '@mantine/core';
import { IconBellOff } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { OutcomeBadge } from '../ui';
import { useText } from './text';

const COLOURS = { open: 'red', acknowledged: 'blue', resolved: 'green', merged: 'gray', stale: 'gray' };

export const isActive = ({ status }: Incident): boolean => status === 'open' || status === 'acknowledged';

export function StatusBadge({ incident }: { incident: Incident }): ReactNode {
  const status = incident.resolution === 'stale' ? 'stale' : incident.status;
  return (
    <Badge color={COLOURS[status]} miw="max-content">
      {useText().statuses[status]}
    </Badge>
  );
}

/** Nothing while none of its alerts is silenced. */
export function SilencedBadge({ incident: { silencedCount, firingCount } }: { incident: Incident }): ReactNode {
  const t = useText();
  if (!silencedCount) return null;
  return (
    <Badge color="violet" miw="max-content" leftSection={<IconBellOff size={11} />}>
      {silencedCount < firingCount ? t.partlySilenced(silencedCount, firingCount) : t.silenced}
    </Badge>
  );
}

/** The verdict in a line, or why there is none. */
export function VerdictLine({
  incident: { diagnosis, diagnosisDue, diagnosisRemoved, skipped },
}: {
  incident: Incident;
}): ReactNode {
  const t = useText();
  if (!diagnosis)
    return (
      <Text size="sm" c="dimmed">
        {diagnosisDue && !skipped
          ? t.due
          : diagnosisRemoved
            ? t.removed
            : skipped
              ? t.notDiagnosed + t.skipped[skipped]
              : t.undiagnosed}
      </Text>
    );
  return (
    <Group gap={6} align="flex-start">
      <OutcomeBadge {...diagnosis} />
      <Text size="sm" lineClamp={2} flex="1 1 200px">
        {diagnosis.correctedCause ?? diagnosis.headline}
      </Text>
    </Group>
  );
}
