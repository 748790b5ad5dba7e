import type { ReceivedAlert } from '@inquest/contracts';
import { Button, Group, NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useCan, usePaged, useUrlState } from '../api';
import { Empty, NoMatch, PagedTable, Time, useCommonText, type Column } from '../ui';
import { AlertName, DiagnoseButton, StateBadge } from './AlertCells';
import { FilterBar, useFilters } from './FilterBar';
import { useText } from './text';

const STATES = ['firing', 'resolved', 'stale'] as const;

export function ReceivedAlerts(): ReactNode {
  const [t, common, can, filters] = [useText(), useCommonText(), useCan(), useFilters()];
  const [chosen, filter] = useUrlState({ status: '' });
  const status = STATES.find((state) => state === chosen.status);
  // A search reads every alert, so it is not repeated by itself.
  const paged = usePaged(
    'listAlerts',
    { ...filters.query, status },
    { refetchInterval: filters.query.search ? false : 5000 },
  );
  const columns: Column<ReceivedAlert>[] = [
    { title: t.alert, cell: (alert) => <AlertName alert={alert} onPick={filters.addLabel} /> },
    { title: common.status, width: 100, cell: (alert) => <StateBadge alert={alert} /> },
    { title: t.source, width: '12%', hideOnPhone: true, cell: ({ source }) => source },
    { title: t.started, width: 110, align: 'right', cell: ({ startsAt }) => <Time value={startsAt} format="ago" /> },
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
      <FilterBar>
        <NativeSelect
          aria-label={common.status}
          value={status ?? ''}
          data={[{ value: '', label: t.anyStatus }, ...STATES.map((value) => ({ value, label: t.states[value] }))]}
          onChange={({ currentTarget }) => filter({ status: currentTarget.value })}
        />
      </FilterBar>
      <PagedTable
        paged={paged}
        columns={columns}
        rowKey={({ id }) => id}
        empty={filters.narrowed || status ? <NoMatch /> : none}
      />
    </>
  );
}
