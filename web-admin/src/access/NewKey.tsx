import type { Permission, Request } from '@inquest/contracts';
import { Button, NativeSelect, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useState, type ReactNode } from 'react';
import { useAction, useCan } from '../api';
import { CodeBlock, Dialog, Form, ShownOnce, useCommonText } from '../ui';
import { PermissionPicker } from './Permissions';
import { useText } from './text';

interface Values {
  name: string;
  access: 'full' | 'ingest' | 'custom';
  scopes: Permission[];
  days: string;
}

function toRequest({ name, access, scopes, days }: Values): Request<'createKey'> {
  return {
    name,
    scopes: access === 'full' ? null : access === 'ingest' ? ['alerts:ingest'] : scopes,
    expiresAt: days ? new Date(Date.now() + Number(days) * 86_400_000).toISOString() : null,
  };
}

function mcpSettings(key: string): string {
  const inquest = { type: 'http', url: `${location.origin}/mcp`, headers: { Authorization: `Bearer ${key}` } };
  return JSON.stringify({ mcpServers: { inquest } }, null, 2);
}

function KeyDialog({ onClose }: { onClose: () => void }): ReactNode {
  const t = useText();
  const common = useCommonText();
  const can = useCan();
  const form = useForm<Values>({
    initialValues: { name: '', access: 'full', scopes: [], days: '' },
    validate: { scopes: (scopes, { access }) => (access === 'custom' && !scopes.length ? t.pickOne : null) },
  });
  const create = useAction('createKey', { inline: true });
  const kinds = Object.entries(t.accessKinds).filter(([kind]) => kind !== 'ingest' || can('alerts:ingest'));
  const lives = [
    { value: '', label: t.never },
    ...[30, 90, 365].map((days) => ({ value: String(days), label: t.inDays(days) })),
  ];
  return (
    <Dialog title={create.data ? t.keyTitle : t.newKey} size="lg" onClose={onClose}>
      {create.data ? (
        <ShownOnce hint={t.keyHint} secret={create.data.key} onDone={onClose}>
          {form.values.access !== 'ingest' && (
            <>
              <Text size="sm">{t.mcpHint}</Text>
              <CodeBlock>{mcpSettings(create.data.key)}</CodeBlock>
            </>
          )}
        </ShownOnce>
      ) : (
        <Form
          form={form}
          action={create}
          onSubmit={(values) => create.mutate(toRequest(values))}
          submitLabel={t.create}
          onCancel={onClose}
        >
          <TextInput label={common.name} required data-autofocus {...form.getInputProps('name')} />
          <NativeSelect
            label={t.access}
            data={kinds.map(([value, label]) => ({ value, label }))}
            {...form.getInputProps('access')}
          />
          {form.values.access === 'custom' && <PermissionPicker {...form.getInputProps('scopes')} />}
          <NativeSelect label={t.expires} data={lives} {...form.getInputProps('days')} />
        </Form>
      )}
    </Dialog>
  );
}

export function NewKey(): ReactNode {
  const [opened, setOpened] = useState(false);
  return (
    <>
      <Button onClick={() => setOpened(true)}>{useText().newKey}</Button>
      {opened && <KeyDialog onClose={() => setOpened(false)} />}
    </>
  );
}
