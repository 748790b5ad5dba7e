import type { Backtest, BacktestOutage } from '@inquest/contracts';
import { Anchor, Badge, Button, Group, Stack, Text } from '@mantine/core';
import { IconCheck, IconX } from '@tabler/icons-react';
import { useEffect, type ReactNode } from 'react';
import { Link } from 'wouter';
import { useAction, useCan, usePaged } from '../api';
import { NoMatch, OutcomeBadge, PagedTable, Time, useChoiceFilter, type Column } from '../ui';
import { useText } from './text';

function Verdict({ outage }: { outage: BacktestOutage }): ReactNode {
  const t = useText();
  const { headline, changed, previous, kept } = outage;
  return (
    <Stack gap={4}>
      <Group gap={6}>
        <OutcomeBadge {...outage} />
        {changed && <Badge color="orange">{t.changed}</Badge>}
        {kept && <Badge color="violet">{t.kept}</Badge>}
      </Group>
      {headline && <Text size="sm">{headline}</Text>}
      {changed && previous && (
        <Text size="sm" c="dimmed">
          <Anchor
            component={Link}
            href={`/diagnostics/${previous.diagnosticId}`}
            pos="relative"
            inherit
            underline="always"
          >
            {t.before}
          </Anchor>{' '}
          {previous.headline} {previous.mark && `(${t.filters[previous.mark]})`}
        </Text>
      )}
    </Stack>
  );
}

const MARKS = [
  { mark: 'right', color: 'teal', Icon: IconCheck },
  { mark: 'wrong', color: 'red', Icon: IconX },
] as const;

/** Pressing the current mark again removes it. */
function Marks({ outage: { id, status, mark: current } }: { outage: BacktestOutage }): ReactNode {
  const t = useText();
  const can = useCan();
  const save = useAction('markBacktestOutage');
  if (status !== 'succeeded') return null;
  if (!can('diagnostics:write')) return current && t[current];
  return (
    <Group gap={6} wrap="nowrap" pos="relative" w="fit-content">
      {MARKS.map(({ mark, color, Icon }) => (
        <Button
          key={mark}
          size="xs"
          color={color}
          variant={mark === current ? 'filled' : 'default'}
          aria-pressed={mark === current}
          leftSection={<Icon size={14} />}
          onClick={() => save.mutate({ id, mark: mark === current ? null : mark })}
        >
          {t[mark]}
        </Button>
      ))}
    </Group>
  );
}

/** `action` is placed beside the filter, so that no row moves when it appears. */
export function Outages({
  backtest: { id, status, counts },
  action,
}: {
  backtest: Backtest;
  action: ReactNode;
}): ReactNode {
  const t = useText();
  const [only, filter] = useChoiceFilter('only', t.filters, { label: t.show, any: t.all });
  const paged = usePaged('listBacktestOutages', { id, ...(only && { only }) });
  const { refetch } = paged.query;
  useEffect(() => void refetch(), [refetch, status, counts.done]);
  const columns: Column<BacktestOutage>[] = [
    {
      title: t.outage,
      width: '28%',
      cell: ({ title, startsAt, alertCount }) => (
        <>
          <Text size="sm" fw={600}>
            {title}
          </Text>
          <Text size="xs" c="dimmed">
            <Time value={startsAt} /> · {t.alerts(alertCount)}
          </Text>
        </>
      ),
    },
    { title: t.verdict, cell: (outage) => <Verdict outage={outage} /> },
    { title: t.wasItRight, width: 200, cell: (outage) => <Marks outage={outage} /> },
  ];
  return (
    <>
      <Group justify="space-between">
        {filter}
        {action}
      </Group>
      <PagedTable
        paged={paged}
        columns={columns}
        href={({ diagnosticId }) => `/diagnostics/${diagnosticId}?backtest=${id}`}
        empty={<NoMatch />}
      />
    </>
  );
}
