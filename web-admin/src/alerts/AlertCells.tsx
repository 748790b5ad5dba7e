import type { Alert, Labels, ReceivedAlert } from '@inquest/contracts';
import { Anchor, Badge, Button, Group, Stack, Text, Title } from '@mantine/core';
import { randomId, useDisclosure } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { client, useCan, useWork } from '../api';
import { CodeBlock, Dialog, LabelList, SeverityBadge, Time } from '../ui';
import { useText } from './text';

const LABELS_IN_A_ROW = 8;

/** Returns the labels that are not already shown as the name, the severity or one of `shown`. */
export function otherLabels(labels: Labels, shown: Labels = {}): Labels {
  const others = Object.entries(labels).filter(([name]) => !['alertname', 'severity'].includes(name) && !shown[name]);
  return Object.fromEntries(others.slice(0, LABELS_IN_A_ROW));
}

/** If the sender gave no start time, the time at which the alert was received is shown. */
export function AlertStart({ alert, format }: { alert: Alert | ReceivedAlert; format?: 'ago' }): ReactNode {
  const t = useText();
  if (alert.startsAt || !('receivedAt' in alert)) return <Time value={alert.startsAt} format={format} />;
  return (
    <span title={t.noStart} style={{ whiteSpace: 'nowrap' }}>
      ≈ <Time value={alert.receivedAt} format={format} />
    </span>
  );
}

function AlertDetails({ alert, onClose }: { alert: Alert; onClose: () => void }): ReactNode {
  const t = useText();
  const { generatorURL: link } = alert.context;
  return (
    <Dialog title={alert.name} size="lg" onClose={onClose} closeOnClickOutside>
      <Stack gap="sm" style={{ overflowWrap: 'anywhere' }}>
        <Group gap="xs" fz="sm">
          {t.started} <AlertStart alert={alert} />
          {alert.endsAt && (
            <>
              · {t.ended} <Time value={alert.endsAt} />
            </>
          )}
          {typeof link === 'string' && /^https?:\/\//.test(link) && (
            <Anchor href={link} target="_blank" rel="noreferrer" size="sm">
              {t.openSource}
            </Anchor>
          )}
        </Group>
        {Object.entries(alert.annotations).map(([name, value]) => (
          <div key={name}>
            <Text size="xs" c="dimmed">
              {name}
            </Text>
            <Text size="sm" style={{ whiteSpace: 'pre-wrap' }}>
              {value}
            </Text>
          </div>
        ))}
        <Title order={3}>{t.labels}</Title>
        <LabelList labels={alert.labels} />
        <Title order={3}>{t.context}</Title>
        <CodeBlock>{JSON.stringify(alert.context, null, 2)}</CodeBlock>
      </Stack>
    </Dialog>
  );
}

interface AlertNameProps {
  alert: Alert;
  /** Labels that the page shows elsewhere. */
  shown?: Labels;
  onPick?: (pair: string) => void;
  children?: ReactNode;
}

/** Shows an alert's name above its summary and labels. A click on the name opens its details. */
export function AlertName({ alert, shown, onPick, children }: AlertNameProps): ReactNode {
  const [opened, { open, close }] = useDisclosure();
  return (
    <Stack gap={3}>
      <Group gap={6}>
        <Anchor component="button" size="sm" fw={600} c="inherit" ta="left" onClick={open}>
          {alert.name}
        </Anchor>
        <SeverityBadge severity={alert.severity} />
        {children}
      </Group>
      {alert.summary && alert.summary !== alert.name && (
        <Text size="sm" c="dimmed" lineClamp={1}>
          {alert.summary}
        </Text>
      )}
      <LabelList labels={otherLabels(alert.labels, shown)} onPick={onPick} />
      {opened && <AlertDetails alert={alert} onClose={close} />}
    </Stack>
  );
}

export function StateBadge({ alert: { status, staleReason, silenced } }: { alert: ReceivedAlert }): ReactNode {
  const t = useText();
  if (silenced)
    return (
      <Badge color="violet" miw="max-content">
        {t.suppressed}
      </Badge>
    );
  const state = staleReason ? 'stale' : status;
  const color = { firing: 'red', resolved: 'green', stale: 'gray' }[state];
  return (
    <Badge color={color} miw="max-content" title={staleReason ? t.stale[staleReason] : undefined}>
      {t.states[state]}
    </Badge>
  );
}

/** An alert that has an incident is diagnosed as that incident, so that everyone who looks there gets the answer. */
export function DiagnoseButton({ alert }: { alert: Alert | ReceivedAlert }): ReactNode {
  const t = useText();
  const can = useCan();
  const [, navigate] = useLocation();
  const [idempotencyKey] = useState(() => randomId(`${Date.now()}-`));
  const incidentId = 'incidentId' in alert && alert.incidentId;
  const start = useWork(
    () =>
      incidentId ? client.diagnoseIncident({ id: incidentId }) : client.startDiagnostic({ alert, idempotencyKey }),
    { onSuccess: ({ id }) => navigate(`/diagnostics/${id}`) },
  );
  if (!can('diagnostics:write')) return null;
  return (
    <Button size="xs" variant="light" loading={start.isPending || start.isSuccess} onClick={() => start.mutate(null)}>
      {t.diagnose}
    </Button>
  );
}
