import type { Model, ModelKind } from '@inquest/contracts';
import { Checkbox, NativeSelect, NumberInput, PasswordInput, SimpleGrid, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useAction } from '../api';
import { FormDialog, optionsOf, useCommonText } from '../ui';
import { useText } from './text';

interface ModelDialogProps {
  saved?: Model;
  isFirst: (kind: ModelKind) => boolean;
  onSaved: (model: Model) => void;
  onClose: () => void;
}

const NEW = {
  name: '',
  kind: 'chat' as ModelKind,
  baseUrl: '',
  model: '',
  default: false,
  contextTokens: 32_768,
  inputPrice: 0,
  outputPrice: 0,
  toolCalling: true,
  streaming: true,
  timeoutSeconds: 120,
};
const NUMBERS = {
  chat: ['contextTokens', 'maxOutputTokens', 'timeoutSeconds', 'inputPrice', 'outputPrice'],
  embedding: ['timeoutSeconds', 'inputPrice'],
} as const;

export function ModelDialog({ saved, isFirst, onSaved, onClose }: ModelDialogProps): ReactNode {
  const t = useText();
  const common = useCommonText();
  const form = useForm({
    initialValues: { ...NEW, id: '', ...saved, apiKey: '', maxOutputTokens: saved?.maxOutputTokens ?? ('' as const) },
  });
  const save = useAction(saved ? 'updateModel' : 'createModel', { inline: true, onSuccess: onSaved });
  const { kind } = form.values;
  const forced = !saved && isFirst(kind);
  const submit = ({ apiKey, maxOutputTokens, ...values }: typeof form.values): void =>
    save.mutate({
      ...values,
      // The input gives text for a number that ends in a point or a zero, such as 2.50.
      inputPrice: Number(values.inputPrice),
      outputPrice: Number(values.outputPrice),
      maxOutputTokens: maxOutputTokens || null,
      apiKey: apiKey || undefined,
      default: values.default || forced,
    });
  return (
    <FormDialog title={saved?.name ?? t.add} size="lg" onClose={onClose} form={form} action={save} onSubmit={submit}>
      <SimpleGrid cols={{ base: 1, sm: 3 }} spacing="sm">
        <TextInput label={common.name} required data-autofocus {...form.getInputProps('name')} />
        <TextInput label={t.model} required {...form.getInputProps('model')} />
        <NativeSelect
          label={t.kind}
          disabled={Boolean(saved)}
          data={optionsOf(t.kinds)}
          {...form.getInputProps('kind')}
        />
      </SimpleGrid>
      <TextInput
        label={t.baseUrl}
        description={t.baseUrlHint}
        required
        placeholder="https://api.openai.com/v1"
        {...form.getInputProps('baseUrl')}
      />
      <PasswordInput
        label={t.apiKey}
        description={saved?.credentialKinds.length ? t.keepKey : undefined}
        autoComplete="new-password"
        {...form.getInputProps('apiKey')}
      />
      <SimpleGrid cols={{ base: 2, sm: 3 }} spacing="sm">
        {NUMBERS[kind].map((field) => (
          <NumberInput
            key={field}
            label={t[field]}
            hideControls
            allowNegative={false}
            placeholder={field === 'maxOutputTokens' ? t.automatic : undefined}
            {...form.getInputProps(field)}
          />
        ))}
      </SimpleGrid>
      {kind === 'chat' && (
        <>
          <Checkbox label={t.toolCalling} {...form.getInputProps('toolCalling', { type: 'checkbox' })} />
          <Checkbox label={t.streaming} {...form.getInputProps('streaming', { type: 'checkbox' })} />
        </>
      )}
      {!forced && <Checkbox label={t.useAsDefault} {...form.getInputProps('default', { type: 'checkbox' })} />}
    </FormDialog>
  );
}
