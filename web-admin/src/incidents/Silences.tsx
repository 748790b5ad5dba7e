import type { Incident } from '@inquest/contracts';
import { Alert, Button, Code, Group, ScrollArea, Stack, Text } from '@mantine/core';
import { useEffect, type ReactNode } from 'react';
import { useAction, useApi, useCan } from '../api';
import { Section, Time } from '../ui';
import { useText } from './text';

/** Inquest ends each comment with the address of this very page. */
const LINK_BACK = /\S+\/incidents\/\S+$/;

export function Matchers({ matchers }: { matchers: string[] }): ReactNode {
  return (
    <Group component="span" gap={4}>
      {matchers.map((matcher) => (
        <Code key={matcher} style={{ overflowWrap: 'anywhere' }}>
          {matcher}
        </Code>
      ))}
    </Group>
  );
}

export function SourceErrors({ errors = [] }: { errors?: string[] }): ReactNode {
  return errors.map((error) => (
    <Alert key={error} color="red" p="sm">
      {error}
    </Alert>
  ));
}

/** The silences on an incident's alerts, whoever made them. With none, it takes no room. */
export function Silences({ incident: { id, silencedCount } }: { incident: Incident }): ReactNode {
  const t = useText();
  const can = useCan();
  const { data, refetch } = useApi('listIncidentSilences', { id }, { refetchInterval: 30_000 });
  useEffect(() => void refetch({ cancelRefetch: false }), [silencedCount, refetch]);
  const end = useAction('unsilenceIncident');
  if (!data || data.items.length + data.errors.length === 0) return null;
  const own = data.items.filter((silence) => silence.own).length;
  const endButton = own > 0 && can('alerts:silence') && (
    <Button size="xs" variant="default" loading={end.isPending} onClick={() => end.mutate({ id })}>
      {t.endSilences(own)}
    </Button>
  );
  return (
    <Section title={t.silences} description={silencedCount > 0 && t.stillFiring} actions={endButton}>
      <ScrollArea.Autosize mah={280} viewportProps={{ tabIndex: 0 }}>
        <Stack gap="sm">
          <SourceErrors errors={data.errors.length > 0 ? data.errors : end.data?.errors} />
          {data.items.map((silence) => (
            <Stack key={silence.id} gap={2}>
              <Matchers matchers={silence.matchers} />
              <Text size="sm" style={{ overflowWrap: 'anywhere' }}>
                {silence.own ? silence.comment.replace(LINK_BACK, '') : silence.comment}
              </Text>
              <Text size="xs" c="dimmed">
                {t.silencedUntil} <Time value={silence.endsAt} /> · {silence.createdBy} ·{' '}
                {silence.own ? silence.source : t.endThere(silence.source)}
              </Text>
            </Stack>
          ))}
        </Stack>
      </ScrollArea.Autosize>
    </Section>
  );
}
