import type { IntakeNotice } from '@inquest/contracts';
import { Badge, Button, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAction, usePaged } from '../api';
import { CodeBlock, PagedTable, Section, Time, useCommonText, type Column } from '../ui';
import { useText } from './text';

const COLOURS = { refused: 'red', truncated: 'yellow', misread: 'yellow', subscription: 'blue' };

/** Refused payloads and SNS subscription links. With none, it takes no room. */
export function Notices(): ReactNode {
  const t = useText();
  const common = useCommonText();
  const paged = usePaged('listIntakeNotices', { limit: 5 }, { refetchInterval: 5000 });
  const dismiss = useAction('dismissIntakeNotice');
  if (!paged.query.error && !paged.query.data?.items.length && paged.pageNumber === 1) return null;
  const columns: Column<IntakeNotice>[] = [
    {
      title: common.status,
      cell: ({ kind, source, reason, excerpt, count, lastAt }) => (
        <Stack gap={4}>
          <Group gap={6}>
            <Badge color={COLOURS[kind]}>{t.kinds[kind]}</Badge>
            <Text span size="sm" c="dimmed">
              {source} · {t.times(count)} · <Time value={lastAt} format="ago" />
            </Text>
          </Group>
          <Text size="sm">{reason}</Text>
          {excerpt && (
            <details>
              <summary>{t.payload}</summary>
              <CodeBlock>{excerpt}</CodeBlock>
            </details>
          )}
        </Stack>
      ),
    },
    {
      width: 250,
      cell: ({ id, link }) => (
        <Group gap={6} justify="flex-end">
          {link && (
            <Button component="a" href={link} target="_blank" rel="noreferrer" size="xs">
              {t.confirm}
            </Button>
          )}
          <Button size="xs" variant="default" onClick={() => dismiss.mutate({ id })}>
            {t.dismiss}
          </Button>
        </Group>
      ),
    },
  ];
  return (
    <Section title={t.notices}>
      <PagedTable paged={paged} columns={columns} />
    </Section>
  );
}
