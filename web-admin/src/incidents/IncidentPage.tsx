import type { Output } from '@inquest/contracts';
import { Alert, Button, Grid, Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link, useParams } from 'wouter';
import { otherLabels } from '../alerts/AlertCells';
import { useApi } from '../api';
import { LabelList, Loaded, Page, SeverityBadge, Time } from '../ui';
import { FormerVerdict } from './FormerVerdict';
import { IncidentActions } from './IncidentActions';
import { IncidentAlerts } from './IncidentAlerts';
import { SilencedBadge, StatusBadge } from './IncidentCells';
import { IncidentDiagnosis, OtherDiagnoses } from './IncidentDiagnosis';
import { IncidentNotes } from './IncidentNotes';
import { IncidentTimeline } from './IncidentTimeline';
import { RelatedIncidents } from './RelatedIncidents';
import { Silences } from './Silences';
import { useText } from './text';

function Details({ incident }: { incident: Output<'getIncident'> }): ReactNode {
  const t = useText();
  const { title, summary, severity, labels, startedAt, truncatedAlerts, mergedIntoId, assignee } = incident;
  const back = { href: '/', label: t.title };
  if (mergedIntoId)
    return (
      <Page title={title} back={back} description={t.mergedAway}>
        <Button component={Link} href={`/incidents/${mergedIntoId}`} w="fit-content">
          {t.goThere}
        </Button>
      </Page>
    );
  return (
    <Page title={title} back={back} description={summary} actions={<IncidentActions incident={incident} />}>
      <Group gap="xs" fz="sm">
        <StatusBadge incident={incident} />
        <SilencedBadge incident={incident} />
        <SeverityBadge severity={severity} />
        {assignee && <b>{t.events.assigned + assignee.name}</b>}
        <span>
          {t.started} <Time value={startedAt} />
        </span>
        <LabelList labels={otherLabels(labels)} />
      </Group>
      {truncatedAlerts > 0 && (
        <Alert color="yellow" p="sm">
          {t.truncated(truncatedAlerts)}
        </Alert>
      )}
      <IncidentDiagnosis incident={incident} />
      <FormerVerdict incident={incident} />
      <Grid>
        <Grid.Col span={{ base: 12, md: 8 }}>
          <Stack gap="md">
            <Silences incident={incident} />
            <RelatedIncidents related={incident.related} />
            <IncidentAlerts incident={incident} />
            <OtherDiagnoses incident={incident} />
          </Stack>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 4 }}>
          <Stack gap="md">
            <IncidentNotes id={incident.id} />
            <IncidentTimeline incident={incident} />
          </Stack>
        </Grid.Col>
      </Grid>
    </Page>
  );
}

export default function IncidentPage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const query = useApi('getIncident', { id }, { refetchInterval: 2000 });
  return <Loaded query={query}>{(incident) => <Details key={id} incident={incident} />}</Loaded>;
}
