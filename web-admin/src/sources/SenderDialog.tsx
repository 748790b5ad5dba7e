import type { AlertSender } from '@inquest/contracts';
import { NativeSelect, PasswordInput, TagsInput, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useAction } from '../api';
import { FormDialog, useCommonText } from '../ui';
import { MappingFields, readMapping, writeMapping } from './MappingFields';
import { FORMAT_NAMES } from './snippets';
import { useText } from './text';

const SIGNING = ['grafana', 'pagerduty', 'sentry'] as const;
const FIRST_MAPPING = { name: 'title', id: 'id', status: 'status', severity: 'severity', service: 'service' };

interface SenderDialogProps {
  sender?: AlertSender;
  onSaved: (sender: AlertSender, secret: string | undefined) => void;
  onClose: () => void;
}

export function SenderDialog({ sender, onSaved, onClose }: SenderDialogProps): ReactNode {
  const t = useText();
  const common = useCommonText();
  const form = useForm({
    initialValues: {
      name: sender?.name ?? '',
      format: sender?.format ?? 'generic',
      signingSecret: '',
      topicArns: sender?.topicArns ?? [],
      mapping: writeMapping(sender?.mapping ?? FIRST_MAPPING),
    },
    validate: { mapping: (text, { format }) => (format === 'generic' && !readMapping(text) ? t.notJson : null) },
  });
  const onSuccess = (saved: AlertSender): void => {
    onSaved(saved, form.values.signingSecret.trim() || undefined);
    onClose();
  };
  const create = useAction('createAlertSender', { inline: true, onSuccess });
  const update = useAction('updateAlertSender', { inline: true, onSuccess });
  const { name, format, signingSecret, topicArns, mapping } = form.values;
  const signs = SIGNING.some((each) => each === format);
  const settings = {
    ...(signs && signingSecret && { signingSecret }),
    ...(format === 'cloudwatch' && { topicArns }),
    ...(format === 'generic' && { mapping: readMapping(mapping) }),
  };
  const save = (): void =>
    sender ? update.mutate({ id: sender.id, ...settings }) : create.mutate({ name, format, ...settings });
  const formats = [...SIGNING, 'cloudwatch' as const].map((value) => ({ value, label: FORMAT_NAMES[value] }));
  return (
    <FormDialog
      title={sender?.name ?? t.addSender}
      size="lg"
      onClose={onClose}
      form={form}
      action={sender ? update : create}
      onSubmit={save}
    >
      {!sender && (
        <>
          <TextInput label={common.name} required data-autofocus {...form.getInputProps('name')} />
          <NativeSelect
            label={t.format}
            data={[{ value: 'generic', label: t.generic }, ...formats]}
            {...form.getInputProps('format')}
          />
        </>
      )}
      {signs && (
        <PasswordInput
          label={t.secret}
          description={sender?.signed ? t.secretKept : t.secretOptional}
          autoComplete="off"
          {...form.getInputProps('signingSecret')}
        />
      )}
      {format === 'cloudwatch' && (
        <TagsInput label={t.topics} description={t.topicsHint} {...form.getInputProps('topicArns')} />
      )}
      {format === 'generic' && (
        <MappingFields value={mapping} onChange={(text) => form.setFieldValue('mapping', text)} />
      )}
    </FormDialog>
  );
}
