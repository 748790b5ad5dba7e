import type { Output, Request } from '@inquest/contracts';
import { Button, Group, Text } from '@mantine/core';
import { IconHistory, IconLock } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useCan, usePaged } from '../api';
import { SampleButton } from '../ask/SampleButton';
import { defineText } from '../i18n';
import {
  Empty,
  FilterBar,
  NoMatch,
  OutcomeBadge,
  Page,
  PagedTable,
  SeverityBadge,
  Time,
  useChoiceFilter,
  useFilters,
  useOutcomeText,
  type Column,
} from '../ui';

const useText = defineText({
  en: {
    title: 'History',
    diagnosis: 'Diagnosis',
    outcome: 'Outcome',
    anyOutcome: 'Any outcome',
    service: 'Service',
    started: 'Started',
    private: 'Private',
    none: 'No diagnoses yet',
    noneHint: 'Diagnose an active alert, ask a question, or see what a report looks like.',
    noneShared: 'Diagnoses of incidents, and those that colleagues share, appear here.',
    ask: 'Ask a question',
  },
  zh: {
    title: '诊断历史',
    diagnosis: '诊断',
    outcome: '结果',
    anyOutcome: '全部结果',
    service: '服务',
    started: '开始时间',
    private: '仅自己可见',
    none: '还没有诊断',
    noneHint: '诊断一条活跃告警、提一个问题，或先看看报告的样子。',
    noneShared: '事件的诊断和同事共享的诊断会显示在这里。',
    ask: '提问',
  },
});

const OUTCOMES = {
  root_cause: { status: 'succeeded', verdict: 'root_cause' },
  inconclusive: { status: 'succeeded', verdict: 'inconclusive' },
  running: { status: 'running' },
  queued: { status: 'queued' },
  awaiting_approval: { status: 'awaiting_approval' },
  failed: { status: 'failed' },
  cancelled: { status: 'cancelled' },
} satisfies Record<string, Request<'listDiagnostics'>>;
type Outcome = keyof typeof OUTCOMES;

export default function HistoryPage(): ReactNode {
  const t = useText();
  const outcomes = useOutcomeText();
  const can = useCan();
  const filters = useFilters();
  const names = Object.fromEntries(Object.keys(OUTCOMES).map((name) => [name, outcomes[name as Outcome]])) as Record<
    Outcome,
    string
  >;
  const [outcome, outcomeFilter] = useChoiceFilter('outcome', names, { label: t.outcome, any: t.anyOutcome });
  const paged = usePaged(
    'listDiagnostics',
    { ...filters.query, ...(outcome && OUTCOMES[outcome]) },
    { refetchInterval: 5000 },
  );
  const columns: Column<Output<'listDiagnostics'>['items'][number]>[] = [
    {
      title: t.diagnosis,
      cell: ({ title, headline, correctedCause, severity, shared }) => (
        <>
          <Group gap={6}>
            <Text span size="sm" fw={600}>
              {title}
            </Text>
            <SeverityBadge severity={severity} />
            {!shared && <IconLock size={13} color="var(--mantine-color-dimmed)" role="img" title={t.private} />}
          </Group>
          <Text size="sm" c="dimmed" lineClamp={2}>
            {correctedCause ?? headline}
          </Text>
        </>
      ),
    },
    { title: t.outcome, width: 150, cell: (row) => <OutcomeBadge {...row} /> },
    { title: t.service, width: '18%', hideOnPhone: true, cell: ({ service }) => service },
    { title: t.started, width: 110, align: 'right', cell: ({ createdAt }) => <Time value={createdAt} format="ago" /> },
  ];
  const none = can('diagnostics:write') ? (
    <Empty icon={IconHistory} title={t.none} hint={t.noneHint}>
      <Button component={Link} href="/new">
        {t.ask}
      </Button>
      <SampleButton />
    </Empty>
  ) : (
    <Empty icon={IconHistory} title={t.none} hint={t.noneShared} />
  );
  return (
    <Page title={t.title}>
      <FilterBar>{outcomeFilter}</FilterBar>
      <PagedTable
        paged={paged}
        columns={columns}
        href={({ id }) => `/diagnostics/${id}`}
        empty={filters.narrowed || outcome ? <NoMatch /> : none}
      />
    </Page>
  );
}
