import type { Channel, ChannelField, ChannelKind } from '@inquest/contracts';
import { Checkbox, Input, List, NativeSelect, PasswordInput, Stack, Text, Textarea, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useState, type ReactNode } from 'react';
import { useAction } from '../api';
import { useLanguage } from '../i18n';
import { required } from '../required';
import { CodeBlock, Dialog, FormDialog, LabelFilter, optionsOf, ShownOnce, useCommonText } from '../ui';
import { useText } from './text';

function Guide({ kind: { guide, snippet }, open }: { kind: ChannelKind; open: boolean }): ReactNode {
  const t = useText();
  const language = useLanguage();
  const steps = (
    <Stack gap="xs">
      <List type="ordered" size="sm" pr="md">
        {guide.map((step) => (
          <List.Item key={step.en}>{step[language]}</List.Item>
        ))}
      </List>
      {snippet && <CodeBlock>{snippet}</CodeBlock>}
    </Stack>
  );
  return (
    <details open={open}>
      <Text component="summary" size="sm" fw={600} mb={4} style={{ cursor: 'pointer' }}>
        {t.guide}
      </Text>
      {steps}
    </details>
  );
}

const initialSettings = (kind: ChannelKind, stored: Channel['settings'] = {}): Channel['settings'] =>
  Object.fromEntries(kind.fields.map((field) => [field.name, stored[field.name] ?? field.default ?? '']));

interface ChannelDialogProps {
  kinds: ChannelKind[];
  channel?: Channel;
  onClose: () => void;
}

export function ChannelDialog({ kinds, channel, onClose }: ChannelDialogProps): ReactNode {
  const t = useText();
  const common = useCommonText();
  const language = useLanguage();
  const kindOf = (name?: string): ChannelKind =>
    kinds.find((each) => each.name === name) ?? required(kinds[0], 'a kind of channel');
  const [kind, setKind] = useState(kindOf(channel?.kind));
  const form = useForm({
    initialValues: {
      name: channel?.name ?? '',
      enabled: channel?.enabled ?? true,
      minLevel: channel?.minLevel ?? 'critical',
      match: channel?.match ?? [],
      settings: initialSettings(kind, channel?.settings),
    },
  });
  const update = useAction('updateChannel', { inline: true, onSuccess: onClose });
  const create = useAction('createChannel', {
    inline: true,
    onSuccess: ({ generated }) => Object.keys(generated).length || onClose(),
  });

  const made = kind.fields.find(({ name }) => create.data?.generated[name]);
  if (made)
    return (
      <Dialog title={made.label[language]} onClose={onClose}>
        <ShownOnce
          hint={t.shownOnce}
          secret={required(create.data?.generated[made.name], 'the new secret')}
          onDone={onClose}
        />
      </Dialog>
    );

  const inputOf = ({ name, label, hint, required, secret, multiline }: ChannelField): ReactNode => {
    const kept = secret && channel;
    const Field = multiline ? Textarea : secret && name !== 'url' ? PasswordInput : TextInput;
    return (
      <Field
        key={`${kind.name} ${name}`}
        label={label[language]}
        description={hint?.[language]}
        required={required && !kept}
        placeholder={kept ? t.unchanged : undefined}
        autoComplete="off"
        {...form.getInputProps(`settings.${name}`)}
      />
    );
  };
  const choose = (chosen: ChannelKind): void => {
    setKind(chosen);
    form.setFieldValue('settings', initialSettings(chosen));
    if (kind.minLevel !== chosen.minLevel) form.setFieldValue('minLevel', chosen.minLevel ?? 'critical');
    create.reset();
  };
  return (
    <FormDialog
      title={channel?.name ?? t.addChannel}
      size="lg"
      onClose={onClose}
      form={form}
      action={channel ? update : create}
      onSubmit={(values) =>
        channel ? update.mutate({ id: channel.id, ...values }) : create.mutate({ kind: kind.name, ...values })
      }
    >
      <TextInput label={common.name} required data-autofocus {...form.getInputProps('name')} />
      <NativeSelect
        label={t.kind}
        data={kinds.map(({ name, label }) => ({ value: name, label }))}
        disabled={!!channel}
        value={kind.name}
        onChange={({ currentTarget }) => choose(kindOf(currentTarget.value))}
      />
      <Guide kind={kind} open={!channel} />
      {kind.fields.map(inputOf)}
      <NativeSelect label={t.minLevel} data={optionsOf(t.levels)} {...form.getInputProps('minLevel')} />
      <Input.Wrapper label={t.match} labelElement="div" description={t.matchHint}>
        <LabelFilter value={form.values.match} onChange={(match) => form.setFieldValue('match', match)} />
      </Input.Wrapper>
      <Checkbox label={t.enabled} {...form.getInputProps('enabled', { type: 'checkbox' })} />
    </FormDialog>
  );
}
