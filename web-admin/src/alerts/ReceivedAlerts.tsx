import type { ReceivedAlert } from '@inquest/contracts';
import { Button, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useCan, usePaged } from '../api';
import { Empty, FilterBar, NoMatch, PagedTable, useChoiceFilter, useCommonText, useFilters, type Column } from '../ui';
import { AlertName, AlertStart, DiagnoseButton, StateBadge } from './AlertCells';
import { useText } from './text';

export function ReceivedAlerts(): ReactNode {
  const t = useText();
  const common = useCommonText();
  const can = useCan();
  const filters = useFilters();
  const [status, statusFilter] = useChoiceFilter('status', t.states, { label: common.status, any: t.anyStatus });
  // A search reads every alert, so it is not refreshed automatically.
  const paged = usePaged(
    'listAlerts',
    { ...filters.query, status },
    { refetchInterval: filters.query.search ? false : 5000 },
  );
  const columns: Column<ReceivedAlert>[] = [
    { title: t.alert, cell: (alert) => <AlertName alert={alert} onPick={filters.addLabel} /> },
    { title: common.status, width: 100, cell: (alert) => <StateBadge alert={alert} /> },
    { title: t.source, width: '12%', hideOnPhone: true, cell: ({ source }) => source },
    { title: t.started, width: 110, align: 'right', cell: (alert) => <AlertStart alert={alert} format="ago" /> },
    {
      width: 190,
      cell: (alert) => (
        <Group gap={6} justify="flex-end" wrap="nowrap">
          {alert.incidentId && (
            <Button component={Link} href={`/incidents/${alert.incidentId}`} size="xs" variant="default">
              {t.incident}
            </Button>
          )}
          <DiagnoseButton alert={alert} />
        </Group>
      ),
    },
  ];
  const none = (
    <Empty title={t.none} hint={t.noneHint}>
      {can('alerts:manage') && (
        <Button component={Link} href="/admin/sources">
          {t.connect}
        </Button>
      )}
    </Empty>
  );
  return (
    <>
      <FilterBar>{statusFilter}</FilterBar>
      <PagedTable paged={paged} columns={columns} empty={filters.narrowed || status ? <NoMatch /> : none} />
    </>
  );
}
