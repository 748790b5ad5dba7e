import type { Output } from '@inquest/contracts';
import { Anchor, Badge, Group, SimpleGrid, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useLanguage } from '../i18n';
import { Section, Time } from '../ui';
import { useText } from './text';

function List({ title, none, rows }: { title: string; none: string; rows: ReactNode[] | undefined }): ReactNode {
  if (!rows) return null;
  return (
    <Section title={title} description={!rows.length && none}>
      {rows.length > 0 && (
        <Stack gap={6} fz="sm" style={{ overflowWrap: 'anywhere' }}>
          {rows}
        </Stack>
      )}
    </Section>
  );
}

/** What is read of an entity, and its recent changes, incidents and runbooks. */
export function EntityFacts({ entity }: { entity: Output<'getSystemEntity'> }): ReactNode {
  const t = useText();
  const language = useLanguage();
  const reads = entity.reads.map(({ by, technology, signals }) => (
    <div key={`${by} ${technology}`}>
      <Text size="sm" fw={560}>
        {t.readBy[by](technology ?? '')}
      </Text>
      <Text size="sm" c="dimmed">
        {signals.map((signal) => signal[language]).join(t.comma)}
      </Text>
    </div>
  ));
  const kindNames = new Map(Object.entries(t.changeKinds));
  const changes = entity.changes?.map(({ time, kind, description }, index) => (
    <Group key={index} gap="xs">
      <Time value={time} />
      <Badge color="gray">{kindNames.get(kind) ?? kind}</Badge>
      {description}
    </Group>
  ));
  const incidents = entity.incidents?.map(({ id, title, startedAt, blamed }) => (
    <Group key={id} gap="xs">
      <Time value={startedAt} />
      <Anchor component={Link} href={`/incidents/${id}`} size="sm">
        {title}
      </Anchor>
      {blamed && <Badge color="red">{t.blamed}</Badge>}
    </Group>
  ));
  const runbooks = entity.runbooks?.map(({ documentId, knowledgeBaseId, documentName }) => (
    <Anchor key={documentId} component={Link} href={`/knowledge/${knowledgeBaseId}/documents/${documentId}`} size="sm">
      {documentName}
    </Anchor>
  ));
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }}>
      <List title={t.reads} none={t.noReads} rows={reads} />
      <List title={t.changes} none={t.noChanges} rows={changes} />
      <List title={t.incidents} none={t.noIncidents} rows={incidents} />
      <List title={t.runbooks} none={t.noRunbooks} rows={runbooks} />
    </SimpleGrid>
  );
}
