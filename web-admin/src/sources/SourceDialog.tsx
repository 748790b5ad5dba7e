import type { AlertSource } from '@inquest/contracts';
import { Alert, Button, Checkbox, NativeSelect, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useAction } from '../api';
import { EndpointFields, endpointValues, FormDialog, toEndpoint, useCommonText, useServerText } from '../ui';
import { useText } from './text';

const KINDS = [
  { value: 'alertmanager', label: 'Alertmanager' },
  { value: 'prometheus', label: 'Prometheus' },
];

export function SourceDialog({ source, onClose }: { source?: AlertSource; onClose: () => void }): ReactNode {
  const t = useText();
  const common = useCommonText();
  const test = useAction('testAlertSource', { inline: true, refresh: false });
  const say = useServerText();
  const form = useForm({
    initialValues: {
      name: source?.name ?? '',
      kind: source?.kind ?? 'alertmanager',
      poll: source?.poll ?? true,
      allowSilences: source?.allowSilences ?? false,
      ...endpointValues(source, source?.credentialKinds),
    },
    onValuesChange: () => test.reset(),
  });
  const create = useAction('createAlertSource', { inline: true, onSuccess: onClose });
  const update = useAction('updateAlertSource', { inline: true, onSuccess: onClose });
  const { name, kind, poll } = form.values;
  const allowSilences = form.values.allowSilences && poll && kind === 'alertmanager';
  const endpoint = toEndpoint(form.values);
  const save = (): void =>
    source
      ? update.mutate({ id: source.id, name, poll, allowSilences, ...endpoint })
      : create.mutate({ name, kind, poll, allowSilences, ...endpoint });
  const testButton = (
    <Button
      variant="default"
      mr="auto"
      loading={test.isPending}
      onClick={() => test.mutate({ id: source?.id, kind, ...endpoint })}
    >
      {t.test}
    </Button>
  );
  return (
    <FormDialog
      title={source?.name ?? t.addSource}
      onClose={onClose}
      form={form}
      action={source ? update : create}
      onSubmit={save}
      buttons={testButton}
      testError={test.error}
    >
      <TextInput label={common.name} required data-autofocus {...form.getInputProps('name')} />
      <NativeSelect label={t.kind} data={KINDS} disabled={!!source} {...form.getInputProps('kind')} />
      <EndpointFields
        clouds
        form={form}
        placeholder={kind === 'prometheus' ? 'http://prometheus:9090' : 'http://alertmanager:9093'}
      />
      <Checkbox label={t.poll} description={t.pollHint} {...form.getInputProps('poll', { type: 'checkbox' })} />
      {kind === 'alertmanager' && (
        <Checkbox
          label={t.allowSilences}
          description={t.allowSilencesHint}
          disabled={!poll}
          {...form.getInputProps('allowSilences', { type: 'checkbox' })}
          checked={allowSilences}
        />
      )}
      {test.data && (
        <Alert color={test.data.ok ? 'teal' : 'red'} p="sm">
          {test.data.error ? say(test.data.error) : t.works(test.data.alertCount ?? 0)}
        </Alert>
      )}
    </FormDialog>
  );
}
