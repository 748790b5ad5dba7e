import type { Connection } from '@inquest/contracts';
import { Button, Group, Stack, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useLocation, useParams } from 'wouter';
import { useAction, useApi } from '../api';
import { LabelList, Loaded, Page, Section, Time, useCommonText, useConfirm } from '../ui';
import { AuditTrail } from './AuditTrail';
import { ConnectionDialog } from './ConnectionDialog';
import { DataSources } from './DataSources';
import { HealthBadge, TestResult } from './Health';
import { kindName } from './kinds';
import { usePlace } from './place';
import { useText } from './text';
import { Tools } from './Tools';

function Details({ connection }: { connection: Connection }): ReactNode {
  const t = useText();
  const common = useCommonText();
  const { owner, base } = usePlace();
  const { id, name, kind, url, command, args, serves, health, editable } = connection;
  const [, navigate] = useLocation();
  const [editing, setEditing] = useState(false);
  const confirm = useConfirm();
  const test = useAction('testConnection');
  const remove = useAction('deleteConnection', { onSuccess: () => navigate(base) });
  const closeEditor = (): void => {
    setEditing(false);
    test.reset();
  };
  const deleteButton = (editable || connection.owner === 'personal') && (
    <Button
      variant="default"
      onClick={() =>
        confirm({
          title: common.deleteNamed(name),
          message: kind === 'grafana' ? t.deleteGrafanaMessage : t.deleteMessage,
          onConfirm: () => remove.mutate({ id }),
        })
      }
    >
      {common.delete}
    </Button>
  );
  const actions = !editable ? (
    deleteButton
  ) : (
    <>
      {deleteButton}
      <Button variant="default" onClick={() => setEditing(true)}>
        {common.edit}
      </Button>
      <Button loading={test.isPending} onClick={() => test.mutate({ id })}>
        {t.test}
      </Button>
    </>
  );
  const address = (
    <span style={{ overflowWrap: 'anywhere' }}>{`${kindName(kind)} · ${url ?? [command, ...args].join(' ')}`}</span>
  );
  return (
    <Page title={name} description={address} back={{ href: base, label: t.titles[owner] }} actions={actions}>
      <Section title={t.health}>
        <Stack gap="xs">
          <Group gap="xs">
            <HealthBadge {...connection} />
            {health && (
              <Text size="sm" c="dimmed">
                {t.since} <Time value={health.since} />
              </Text>
            )}
            <LabelList labels={serves} />
          </Group>
          <TestResult result={test.data ?? (health?.error ? { ok: false, message: health.error } : undefined)} />
        </Stack>
      </Section>
      {editable && kind === 'grafana' && <DataSources id={id} />}
      <Tools connection={connection} />
      {editable && <AuditTrail id={id} />}
      {editing && <ConnectionDialog saved={connection} onClose={closeEditor} onSaved={closeEditor} />}
    </Page>
  );
}

export default function ConnectionPage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  return <Loaded query={useApi('getConnection', { id })}>{(connection) => <Details connection={connection} />}</Loaded>;
}
