import { Anchor, Badge, Button, Group, Stack, Text } from '@mantine/core';
import { IconCheck } from '@tabler/icons-react';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { client, useAction, useApi, useCan } from '../api';
import { openDiagnosis, SampleOffer } from '../ask/SampleButton';
import { BacktestOffer } from '../backtest/Offer';
import { ReceiverSnippet } from '../sources/ReceiverSnippet';
import { Loaded, Page, Section, SeverityBadge } from '../ui';
import { ServerForm } from './ServerForm';
import { useText } from './text';

const FIRST_ALERTS = 5;

export default function StartPage(): ReactNode {
  const t = useText();
  const can = useCan();
  const admin = can('connections:manage') && can('alerts:manage');
  return (
    <Page title={t.title} description={admin ? t.hint : t.askAdmin} narrow>
      {can('diagnostics:write') && <SampleOffer />}
      {admin && <Servers />}
      {can('alerts:read') && can('diagnostics:write') && (
        <Section title={admin ? `3. ${t.diagnoseTitle}` : t.diagnoseTitle}>
          <FiringAlerts />
        </Section>
      )}
      {can('alerts:ingest') && can('keys:write') && (
        <Section title={t.push} description={t.pushHint}>
          <ReceiverSnippet />
        </Section>
      )}
    </Page>
  );
}

function Servers(): ReactNode {
  const t = useText();
  const connections = useApi('listConnections', { limit: 500, owner: 'workspace' });
  const sources = useApi('listAlertSources', { limit: 500 });
  return (
    <>
      <Step
        title={`1. ${t.prometheus}`}
        hint={t.prometheusHint}
        servers={connections}
        kind="prometheus"
        manageAt="/admin/connections"
      >
        <ServerForm
          label={t.prometheusUrl}
          placeholder="http://prometheus:9090"
          test={(endpoint) => client.testConnectionDraft({ ...endpoint, kind: 'prometheus' })}
          save={(endpoint) => client.createConnection({ ...endpoint, kind: 'prometheus', name: 'Prometheus' })}
        />
      </Step>
      {connections.data?.items.some(({ kind }) => kind === 'prometheus') && <BacktestOffer />}
      <Step
        title={`2. ${t.alertmanager}`}
        hint={t.alertmanagerHint}
        servers={sources}
        kind="alertmanager"
        manageAt="/admin/sources"
      >
        <ServerForm
          label={t.alertmanagerUrl}
          placeholder="http://alertmanager:9093"
          test={async (endpoint) => {
            const { ok, error, alertCount = 0 } = await client.testAlertSource({ ...endpoint, kind: 'alertmanager' });
            return { ok, message: error ?? t.answered(alertCount) };
          }}
          save={(endpoint) => client.createAlertSource({ ...endpoint, kind: 'alertmanager', name: 'Alertmanager' })}
        />
      </Step>
    </>
  );
}

interface StepProps {
  title: string;
  hint: string;
  servers: UseQueryResult<{ items: { kind: string; url: string | null }[] }>;
  kind: string;
  manageAt: string;
  children: ReactNode;
}

function Step({ title, hint, servers, kind, manageAt, children }: StepProps): ReactNode {
  const t = useText();
  const connected = servers.data?.items.find((server) => server.kind === kind);
  if (!connected) {
    return (
      <Section title={title} description={hint}>
        <Loaded query={servers}>{() => children}</Loaded>
      </Section>
    );
  }
  const done = (
    <>
      <Badge color="green" leftSection={<IconCheck size={12} />}>
        {t.done}
      </Badge>
      <Anchor component={Link} href={manageAt} fz="sm">
        {t.manage}
      </Anchor>
    </>
  );
  return <Section title={title} description={connected.url} actions={done} />;
}

function FiringAlerts(): ReactNode {
  const t = useText();
  const alerts = useApi('listActiveAlerts', { limit: FIRST_ALERTS }, { refetchInterval: 10_000 });
  const start = useAction('startDiagnostic', { refresh: false, onSuccess: openDiagnosis });
  return (
    <Loaded query={alerts}>
      {({ items, total, configured }) => (
        <Stack gap="xs">
          {items.map((alert) => (
            <Group key={alert.fingerprint} gap="xs" wrap="nowrap">
              <Text size="sm" flex={1} miw={0} lineClamp={2}>
                <b>{alert.name}</b> {alert.summary ?? alert.service}
              </Text>
              <SeverityBadge severity={alert.severity} />
              <Button size="xs" flex="none" disabled={start.isPending} onClick={() => start.mutate({ alert })}>
                {t.diagnose}
              </Button>
            </Group>
          ))}
          <Text size="sm" c="dimmed">
            {total === 0 && `${configured ? t.quiet : t.waiting} `}
            <Anchor component={Link} href={total > items.length ? '/alerts' : '/new'}>
              {total > items.length ? t.allAlerts(total) : t.ask}
            </Anchor>
          </Text>
        </Stack>
      )}
    </Loaded>
  );
}
