import { formatValue } from '@inquest/analysis/units';
import type { Output } from '@inquest/contracts';
import { SimpleGrid } from '@mantine/core';
import { IconChartDots } from '@tabler/icons-react';
import { useMemo, type ReactNode } from 'react';
import { useApi } from '../api';
import { DataTable, Empty, Loaded, Page, Section, Stat, usePeriod } from '../ui';
import { Chart, type ChartSpec } from '../ui/Chart';
import { useText } from './text';

type Overview = Output<'getOverview'>;

export default function OverviewPage(): ReactNode {
  const t = useText();
  const [times, period] = usePeriod(7);
  const overview = useApi('getOverview', { days: times.length });
  const noisiest = useApi('listNoisyAlerts', { days: times.length });
  return (
    <Page title={t.title} description={t.hint} actions={period}>
      <Loaded query={overview}>
        {(data) => (
          <>
            {data.counts.all > 0 ? (
              <Figures overview={data} times={times} />
            ) : (
              <Empty icon={IconChartDots} title={t.none} hint={t.noneHint} />
            )}
            <SimpleGrid cols={{ base: 1, md: 2 }}>
              <Section title={t.noisiest}>
                <Loaded query={noisiest}>
                  {({ items }) => (
                    <DataTable
                      rows={items}
                      columns={[
                        { title: t.alert, cell: ({ name }) => name },
                        { title: t.firings, align: 'right', cell: ({ firings }) => firings.toLocaleString() },
                        { title: t.incidents, align: 'right', cell: ({ incidents }) => incidents.toLocaleString() },
                      ]}
                      rowKey={({ name }) => name}
                      href={({ name }) => `/alerts?${new URLSearchParams({ view: 'received', search: name })}`}
                      empty={<Empty title={t.quiet} />}
                    />
                  )}
                </Loaded>
              </Section>
              <Section title={t.withoutRunbook} description={data.withoutRunbook.length > 0 && t.withoutRunbookHint}>
                <DataTable
                  rows={data.withoutRunbook}
                  columns={[
                    { title: t.alert, cell: ({ name }) => name },
                    { title: t.counts.all, align: 'right', cell: ({ count }) => count.toLocaleString() },
                  ]}
                  rowKey={({ name }) => name}
                  href={({ diagnosticId }) => `/diagnostics/${diagnosticId}`}
                  empty={<Empty title={t.allCovered} />}
                />
              </Section>
            </SimpleGrid>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Figures({
  overview: { counts, timeToVerdict, byDay },
  times,
}: {
  overview: Overview;
  times: number[];
}): ReactNode {
  const t = useText();
  const charts = useMemo(() => {
    const days = times.map((time) => byDay.find(({ day }) => Date.parse(day) === time));
    const chart = (label: string, unit: ChartSpec['unit'], values: (number | null)[]): [string, ChartSpec] => [
      label,
      { unit, daily: true, times, series: [{ label, values }], syncKey: 'overview' },
    ];
    return [
      chart(
        t.perDay,
        'count',
        days.map((day) => day?.count ?? 0),
      ),
      chart(
        t.median,
        'milliseconds',
        days.map((day) => day?.medianMs ?? null),
      ),
    ];
  }, [byDay, times, t]);
  const took = (ms: number | null): string => (ms === null ? '–' : formatValue(ms, 'milliseconds'));
  return (
    <>
      <SimpleGrid cols={{ base: 2, sm: 4 }} spacing="xs">
        <Stat label={t.median} value={took(timeToVerdict.medianMs)} />
        <Stat label={t.p95} value={took(timeToVerdict.p95Ms)} />
        {(['confirmed', 'corrected', 'all', 'rootCause', 'inconclusive', 'failed'] as const).map((name) => (
          <Stat
            key={name}
            label={t.counts[name]}
            value={counts[name]}
            highlighted={name === 'failed' && counts.failed > 0}
          />
        ))}
      </SimpleGrid>
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        {charts.map(([label, spec]) => (
          <Section key={label} title={label}>
            <Chart label={label} spec={spec} />
          </Section>
        ))}
      </SimpleGrid>
    </>
  );
}
