import type { IncidentEvent, Output, SkipReason } from '@inquest/contracts';
import { Anchor, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Section, Time } from '../ui';
import { useText } from './text';

const LINKS: Partial<Record<IncidentEvent['kind'], string>> = {
  merged: '/incidents',
  absorbed: '/incidents',
  split: '/incidents',
  unmerged: '/incidents',
  linked: '/incidents',
  separated: '/incidents',
  verdict_changed: '/diagnostics',
  diagnosed: '/diagnostics',
};

export function IncidentTimeline({
  incident: { id, events, diagnoses },
}: {
  incident: Output<'getIncident'>;
}): ReactNode {
  const t = useText();
  // Ids sort by time, so comparing them tells a relapse's new incident from the old one.
  const describe = ({ kind, detail }: IncidentEvent): ReactNode => {
    if (kind === 'severity') return t.events.severity + (detail ?? 'warning');
    if (kind === 'skipped') return t.events.skipped + t.skipped[detail as SkipReason];
    if (kind === 'assigned') return detail === null ? t.unassigned : t.events.assigned + detail;
    if (kind === 'silenced' && detail)
      return (
        <>
          {t.silencedUntil} <Time value={detail} />
        </>
      );
    if (detail === 'stale') return t.wentStale;
    const removed = LINKS[kind] === '/diagnostics' && !diagnoses.some(({ id }) => id === detail);
    if (!LINKS[kind] || removed) return t.events[kind];
    return (
      <Anchor component={Link} href={`${LINKS[kind]}/${detail}`} size="sm">
        {kind === 'separated' && detail && detail < id ? t.separatedFrom : t.events[kind]}
      </Anchor>
    );
  };
  return (
    <Section title={t.timeline}>
      <Stack component="ol" gap="xs" m={0} p={0} style={{ listStyle: 'none' }}>
        {events.map((event) => (
          <li key={event.id}>
            <Text size="sm">{describe(event)}</Text>
            {event.cause && (
              <Text size="xs">{(event.kind === 'verdict_changed' ? '' : t.sameCause) + event.cause}</Text>
            )}
            <Text size="xs" c="dimmed">
              <Time value={event.createdAt} />
              {event.userName && ` · ${event.userName}`}
            </Text>
          </li>
        ))}
      </Stack>
    </Section>
  );
}
