import type { Incident } from '@inquest/contracts';
import { Badge, Group, Text } from '@mantine/core';
import { IconBellOff } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { OutcomeBadge } from '../ui';
import { useText } from './text';

const COLOURS = {
  open: 'red',
  acknowledged: 'blue',
  resolved: 'green',
  merged: 'gray',
  stale: 'gray',
  unwell: 'orange',
};

export const isActive = ({ status }: Incident): boolean => status === 'open' || status === 'acknowledged';

/** An incident that went stale, or whose cause outlasts its alerts, must not look as if all were well. */
function shownStatus({ status, resolution, recovery, diagnosis }: Incident): keyof typeof COLOURS {
  if (resolution === 'stale') return 'stale';
  return status === 'resolved' && recovery?.state === 'not_recovered' && !diagnosis?.correctedCause ? 'unwell' : status;
}

export function StatusBadge({ incident }: { incident: Incident }): ReactNode {
  const status = shownStatus(incident);
  return (
    <Badge color={COLOURS[status]} miw="max-content">
      {useText().statuses[status]}
    </Badge>
  );
}

/** Shows nothing while none of the incident's alerts is silenced. */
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
  incident: { title, diagnosis, diagnosisDue, diagnosisRemoved, skipped },
}: {
  incident: Incident;
}): ReactNode {
  const t = useText();
  const whyNone = (): string => {
    if (diagnosisDue && !skipped) return t.due;
    if (diagnosisRemoved) return t.removed;
    return skipped ? t.notDiagnosed + t.skipped[skipped] : t.undiagnosed;
  };
  if (!diagnosis)
    return (
      <Text size="sm" c="dimmed">
        {whyNone()}
      </Text>
    );
  // An incident that was grouped by its cause is titled by it.
  const verdict = diagnosis.correctedCause ?? diagnosis.headline;
  return (
    <Group gap={6} align="flex-start">
      <OutcomeBadge {...diagnosis} />
      {verdict !== title && (
        <Text size="sm" lineClamp={2} flex="1 1 200px">
          {verdict}
        </Text>
      )}
    </Group>
  );
}
