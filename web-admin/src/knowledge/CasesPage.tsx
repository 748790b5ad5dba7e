import type { KnowledgeCase } from '@inquest/contracts';
import { Badge, Button, Group, List, Stack, Text } from '@mantine/core';
import { IconNotebook } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { usePaged } from '../api';
import { Dialog, Empty, Page, PagedTable, Time, useCommonText, type Column } from '../ui';
import { CaseBadge } from './Badges';
import { useCaseText } from './case-text';
import { CaseReview } from './CaseReview';

const clamped = (text: string | null): ReactNode =>
  text && (
    <Text size="sm" lineClamp={2}>
      {text}
    </Text>
  );

export default function CasesPage(): ReactNode {
  const t = useCaseText();
  const common = useCommonText();
  const cases = usePaged('listCases', {});
  const [open, setOpen] = useState<KnowledgeCase | null>(null);
  const columns: Column<KnowledgeCase>[] = [
    { title: t.incident, cell: ({ title }) => title },
    { title: t.cause, cell: ({ cause }) => clamped(cause ?? t.noCause) },
    { title: t.fix, cell: ({ fix }) => clamped(fix) },
    {
      title: common.status,
      cell: (past) => (
        <Group gap={4}>
          <CaseBadge {...past} />
          {!past.shared && (
            <Badge color="gray" miw="max-content">
              {t.private}
            </Badge>
          )}
        </Group>
      ),
    },
    { title: t.seen, width: 100, align: 'right', cell: ({ occurrences }) => occurrences },
    {
      title: t.lastSeen,
      width: 140,
      hideOnPhone: true,
      cell: ({ lastSeenAt }) => <Time value={lastSeenAt} format="ago" />,
    },
    {
      cell: (past) => (
        <Button size="xs" variant="default" pos="relative" onClick={() => setOpen(past)}>
          {t.open}
        </Button>
      ),
    },
  ];
  return (
    <Page title={t.title} description={t.about}>
      <PagedTable
        paged={cases}
        columns={columns}
        href={({ diagnosticId }) => `/diagnostics/${diagnosticId}`}
        empty={<Empty icon={IconNotebook} title={t.none} hint={t.noneHint} />}
      />
      {open && (
        <Dialog title={open.title} size="lg" onClose={() => setOpen(null)}>
          <Stack gap="sm">
            <Text size="sm" c="dimmed" style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
              {open.symptoms}
            </Text>
            <List size="sm">
              {open.findings.map((text, index) => (
                <List.Item key={index}>{text}</List.Item>
              ))}
            </List>
            <CaseReview diagnosticId={open.diagnosticId} />
          </Stack>
        </Dialog>
      )}
    </Page>
  );
}
