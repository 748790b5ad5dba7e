import type { Incident, ReceivedAlert } from '@inquest/contracts';
import { Button, Checkbox, Group } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { AlertName, AlertStart, StateBadge } from '../alerts/AlertCells';
import { useAction, useCan, usePaged } from '../api';
import { FilterBar, NoMatch, PagedTable, Section, useCommonText, useFilters, type Column } from '../ui';
import { useText } from './text';

export function IncidentAlerts({ incident }: { incident: Incident }): ReactNode {
  const t = useText();
  const common = useCommonText();
  const can = useCan();
  const filters = useFilters();
  const [, navigate] = useLocation();
  const { id, alertCount, firingCount, labels } = incident;
  const paged = usePaged('listAlerts', { incidentId: id, ...filters.query }, { refetchInterval: 5000 });
  const [alertIds, setAlertIds] = useState<string[]>([]);
  const split = useAction('splitIncident', { onSuccess: (created) => navigate(`/incidents/${created.id}`) });
  const splittable = alertCount > 1 && can('incidents:write');
  const toggle = (alertId: string): void =>
    setAlertIds(alertIds.includes(alertId) ? alertIds.filter((each) => each !== alertId) : [...alertIds, alertId]);
  const columns: Column<ReceivedAlert>[] = [
    {
      title: t.alerts,
      cell: (alert) => (
        <Group gap="xs" wrap="nowrap" align="flex-start">
          {splittable && (
            <Checkbox
              aria-label={t.select(alert.name)}
              checked={alertIds.includes(alert.id)}
              onChange={() => toggle(alert.id)}
            />
          )}
          <AlertName alert={alert} shown={labels} onPick={filters.addLabel} />
        </Group>
      ),
    },
    { title: common.status, width: 100, cell: (alert) => <StateBadge alert={alert} /> },
    { title: t.started, width: 110, align: 'right', cell: (alert) => <AlertStart alert={alert} format="ago" /> },
  ];
  const splitButton = alertIds.length > 0 && (
    <Button size="xs" loading={split.isPending} onClick={() => split.mutate({ id, alertIds })}>
      {t.split(alertIds.length)}
    </Button>
  );
  return (
    <Section title={t.firingOf(firingCount, alertCount)} description={splittable && t.splitHint} actions={splitButton}>
      {(alertCount > 10 || filters.narrowed) && <FilterBar mb="sm" />}
      <PagedTable paged={paged} columns={columns} empty={<NoMatch />} />
    </Section>
  );
}
