import type { RelatedIncident } from '@inquest/contracts';
import { Anchor, Button, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAction, useCan } from '../api';
import { Section } from '../ui';
import { useGroupingText } from './grouping-text';

function Related({ id, title, service, relation, cause }: RelatedIncident): ReactNode {
  const t = useGroupingText();
  const can = useCan();
  const undo = useAction('unmergeIncident');
  const name = [title, service].filter(Boolean).join(' · ');
  const isMerged = relation === 'merged';
  return (
    <Group justify="space-between" gap="xs">
      <div>
        {isMerged ? (
          <Text size="sm">{name}</Text>
        ) : (
          <Anchor component={Link} href={`/incidents/${id}`} size="sm">
            {name}
          </Anchor>
        )}
        <Text size="xs" c="dimmed">
          {cause} · {t.relations[relation]}
        </Text>
      </div>
      {isMerged && can('incidents:write') && (
        <Button
          size="xs"
          variant="default"
          aria-label={t.undoOf(name)}
          loading={undo.isPending}
          onClick={() => undo.mutate({ id })}
        >
          {t.undo}
        </Button>
      )}
    </Group>
  );
}

export function RelatedIncidents({ related }: { related: RelatedIncident[] }): ReactNode {
  const t = useGroupingText();
  if (related.length === 0) return null;
  return (
    <Section title={t.sameCause}>
      <Stack gap="xs">
        {related.map((each) => (
          <Related key={each.id} {...each} />
        ))}
      </Stack>
    </Section>
  );
}
