import { formatValue } from '@inquest/analysis/units';
import type { ModelCall, Output, Scene } from '@inquest/contracts';
import { SimpleGrid, Text } from '@mantine/core';
import { IconChartBar } from '@tabler/icons-react';
import { useMemo, type ReactNode } from 'react';
import { useApi, useCan, usePaged } from '../api';
import { required } from '../required';
import {
  DataTable,
  Empty,
  Loaded,
  Page,
  PagedTable,
  Section,
  Stat,
  Time,
  useCommonText,
  usePeriod,
  type Column,
} from '../ui';
import { Chart, type ChartSpec } from '../ui/Chart';
import { formatCost, tokensOf } from './amounts';
import { Budget } from './Budget';
import { useText } from './text';

type Usage = Output<'getUsage'>;
type Group = Usage['byDay'][number];

export default function UsagePage(): ReactNode {
  const t = useText();
  const can = useCan();
  const [times, period] = usePeriod(30);
  return (
    <Page title={t.usage} description={t.usageHint} actions={period}>
      <Loaded query={useApi('getUsage', { from: new Date(required(times[0], 'the first day')).toISOString() })}>
        {(usage) => (
          <>
            {usage.total.calls > 0 ? (
              <Totals usage={usage} times={times} />
            ) : (
              <Empty icon={IconChartBar} title={t.noUsage} hint={t.noUsageHint} />
            )}
            {can('models:manage') && <Budget usage={usage} />}
            {usage.total.calls > 0 && <Calls />}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Totals({ usage, times }: { usage: Usage; times: number[] }): ReactNode {
  const t = useText();
  const { total, byDay } = usage;
  const charts = useMemo(() => {
    const chart = (label: string, valueOf: (day: Group) => number): { label: string; spec: ChartSpec } => {
      const values = times.map(
        (time) => byDay.filter(({ key }) => key && Date.parse(key) === time).map(valueOf)[0] ?? 0,
      );
      return { label, spec: { unit: 'none', daily: true, times, series: [{ label, values }], syncKey: 'usage' } };
    };
    return [chart(t.perDay.tokens, tokensOf), chart(t.perDay.cost, ({ cost }) => cost)];
  }, [byDay, times, t]);
  const columnsOf = (grouping: keyof typeof t.groups): Column<Group>[] => [
    {
      title: t.groups[grouping],
      cell: ({ key, name }) =>
        grouping === 'byScene' ? t.scenes[key as Scene] : (name ?? (key ? t.deleted : t.nobody)),
    },
    { title: t.calls, align: 'right', cell: ({ calls }) => calls.toLocaleString() },
    { title: t.tokens, align: 'right', cell: (group) => tokensOf(group).toLocaleString() },
    { title: t.cost, align: 'right', cell: ({ cost }) => formatCost(cost) },
  ];
  return (
    <>
      <SimpleGrid cols={{ base: 2, sm: 4 }} spacing="xs">
        <Stat label={t.calls} value={total.calls} />
        <Stat label={t.failed} value={total.failed} highlighted={total.failed > 0} />
        <Stat label={t.tokens} value={tokensOf(total)} />
        <Stat label={t.cost} value={formatCost(total.cost)} />
      </SimpleGrid>
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        {charts.map(({ label, spec }) => (
          <Section key={label} title={label}>
            <Chart label={label} spec={spec} />
          </Section>
        ))}
        {(['byScene', 'byModel', 'byAgent', 'byUser'] as const).map((grouping) => (
          <DataTable
            key={grouping}
            rows={usage[grouping].toSorted((a, b) => tokensOf(b) - tokensOf(a))}
            columns={columnsOf(grouping)}
            rowKey={({ key }) => key ?? ''}
          />
        ))}
      </SimpleGrid>
    </>
  );
}

function Calls(): ReactNode {
  const t = useText();
  const common = useCommonText();
  const columns: Column<ModelCall>[] = [
    { title: t.when, cell: ({ createdAt }) => <Time value={createdAt} /> },
    { title: t.groups.byScene, cell: ({ scene }) => t.scenes[scene] },
    { title: t.groups.byModel, cell: ({ modelName }) => modelName },
    {
      title: common.status,
      cell: ({ status, error }) => (
        <Text size="sm" c={error ? 'red' : undefined}>
          {error ?? t.statuses[status]}
        </Text>
      ),
    },
    {
      title: t.tokens,
      align: 'right',
      cell: (call) => `${call.estimated ? '≈ ' : ''}${tokensOf(call).toLocaleString()}`,
    },
    { title: t.cost, align: 'right', cell: ({ cost }) => formatCost(cost) },
    { title: t.took, align: 'right', cell: ({ durationMs }) => formatValue(durationMs, 'milliseconds') },
  ];
  return (
    <Section title={t.latest}>
      <PagedTable paged={usePaged('listModelCalls', { limit: 20 })} columns={columns} />
    </Section>
  );
}
