import type { Incident } from '@inquest/contracts';
import { Button, Group, Stack, Text } from '@mantine/core';
import { IconFlame } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAction, useCan, usePaged } from '../api';
import { SampleButton } from '../ask/SampleButton';
import {
  Empty,
  FilterBar,
  NoMatch,
  Page,
  PagedTable,
  SeverityBadge,
  Time,
  useChoiceFilter,
  useCommonText,
  useFilters,
  type Column,
} from '../ui';
import { SilencedBadge, StatusBadge, VerdictLine } from './IncidentCells';
import { useText } from './text';

function Heading({ incident }: { incident: Incident }): ReactNode {
  const t = useText();
  const { title, severity, service, labels, alertNames } = incident;
  const place = [service ?? labels.node ?? labels.host ?? labels.instance, labels.cluster].filter(Boolean);
  return (
    <Stack gap={4}>
      <Group gap={6}>
        <Text span size="sm" fw={600}>
          {title}
        </Text>
        <Text span size="sm" c="dimmed">
          {[...(alertNames.length > 1 ? [t.moreNames(alertNames.length - 1)] : []), ...place].join(' · ')}
        </Text>
        <SeverityBadge severity={severity} />
        <SilencedBadge incident={incident} />
      </Group>
      <VerdictLine incident={incident} />
    </Stack>
  );
}

export default function IncidentsPage(): ReactNode {
  const t = useText();
  const common = useCommonText();
  const can = useCan();
  const filters = useFilters();
  const [status, statusFilter] = useChoiceFilter('status', t.filters, { label: common.status, any: t.anyStatus });
  const paged = usePaged('listIncidents', { ...filters.query, status }, { refetchInterval: 2000 });
  const acknowledge = useAction('acknowledgeIncident');
  const columns: Column<Incident>[] = [
    { title: t.incident, cell: (incident) => <Heading incident={incident} /> },
    {
      title: common.status,
      width: 120,
      cell: (incident) => (
        <>
          <StatusBadge incident={incident} />
          {incident.assignee && (
            <Text size="xs" c="dimmed" lineClamp={1}>
              {incident.assignee.name}
            </Text>
          )}
        </>
      ),
    },
    {
      title: t.alerts,
      width: 70,
      align: 'right',
      hideOnPhone: true,
      cell: ({ alertCount }) => alertCount.toLocaleString(),
    },
    { title: t.started, width: 110, align: 'right', cell: ({ startedAt }) => <Time value={startedAt} format="ago" /> },
    {
      width: 130,
      cell: ({ id, status }) =>
        status === 'open' &&
        can('incidents:write') && (
          <Button size="xs" variant="default" onClick={() => acknowledge.mutate({ id })}>
            {t.acknowledge}
          </Button>
        ),
    },
  ];
  const none = (
    <Empty icon={IconFlame} title={t.none} hint={t.noneHint}>
      {can('alerts:manage') && (
        <Button component={Link} href="/start">
          {t.getStarted}
        </Button>
      )}
      {can('diagnostics:write') && <SampleButton />}
    </Empty>
  );
  return (
    <Page title={t.title}>
      <FilterBar>{statusFilter}</FilterBar>
      <PagedTable
        paged={paged}
        columns={columns}
        href={({ id }) => `/incidents/${id}`}
        empty={filters.narrowed || status ? <NoMatch /> : none}
      />
    </Page>
  );
}
