import type { ActiveAlert } from '@inquest/contracts';
import { Alert, Badge, Button, Checkbox, Text } from '@mantine/core';
import { IconBellOff, IconPlug } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useCan, usePaged, useUrlState } from '../api';
import { DataTable, Empty, Failure, FilterBar, Loaded, NoMatch, Pager, Time, useFilters, type Column } from '../ui';
import { AlertName, DiagnoseButton } from './AlertCells';
import { useText } from './text';

export function ActiveAlerts(): ReactNode {
  const t = useText();
  const can = useCan();
  const filters = useFilters();
  const [{ silenced }, filter] = useUrlState({ silenced: '' });
  const paged = usePaged(
    'listActiveAlerts',
    { ...filters.query, suppressed: silenced !== '', limit: 50 },
    { refetchInterval: 15_000, retry: false },
  );
  const { query } = paged;
  const columns: Column<ActiveAlert>[] = [
    {
      title: t.alert,
      cell: (alert) => (
        <AlertName alert={alert} onPick={filters.addLabel}>
          {alert.suppressed && <Badge color="gray">{t.suppressed}</Badge>}
        </AlertName>
      ),
    },
    { title: t.source, width: '16%', hideOnPhone: true, cell: ({ sources }) => sources.join(', ') },
    { title: t.started, width: 110, align: 'right', cell: ({ startsAt }) => <Time value={startsAt} format="ago" /> },
    { width: 110, cell: (alert) => <DiagnoseButton alert={alert} /> },
  ];
  const unconfigured = (
    <Empty icon={IconPlug} title={t.noSources} hint={can('alerts:manage') ? t.noSourcesHint : t.askAdmin}>
      {can('alerts:manage') && (
        <Button component={Link} href="/start">
          {t.connect}
        </Button>
      )}
    </Empty>
  );
  return (
    <>
      <FilterBar>
        <Checkbox
          label={t.withSuppressed}
          checked={silenced !== ''}
          onChange={({ currentTarget }) => filter({ silenced: currentTarget.checked ? 'yes' : '' })}
        />
      </FilterBar>
      {/* Alerts that could not be refreshed are not live, so they go. */}
      {query.error ? (
        <Failure error={query.error} retry={() => void query.refetch()} />
      ) : (
        <Loaded query={query}>
          {({ items, total, sources, configured }) => {
            const failed = sources.filter(({ ok }) => !ok);
            const quiet = (
              <Empty icon={IconBellOff} title={failed.length ? t.noneAnswered : t.quiet} hint={t.quietHint} />
            );
            return (
              <>
                {failed.map(({ name, error }) => (
                  <Alert key={name} color="yellow" p="sm" title={t.failedSource(name)}>
                    {error}
                  </Alert>
                ))}
                {items.length > 0 && (
                  <Text size="sm" c="dimmed">
                    {t.count(total)}
                  </Text>
                )}
                <DataTable
                  rows={items}
                  columns={columns}
                  rowKey={({ fingerprint }) => fingerprint}
                  empty={!configured ? unconfigured : filters.narrowed ? <NoMatch /> : quiet}
                />
                <Pager {...paged} />
              </>
            );
          }}
        </Loaded>
      )}
    </>
  );
}
