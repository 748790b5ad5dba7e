import type { Agent } from '@inquest/contracts';
import { Checkbox, Group, NativeSelect, NumberInput, SimpleGrid, Stack, Textarea, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useAction, useApi, useCan } from '../api';
import { Form, useCommonText } from '../ui';
import { useText } from './text';

export function useModelOptions(): { value: string; label: string }[] {
  const models = useApi('listModels', { limit: 500 }, { enabled: useCan()('models:manage') });
  return (
    models.data?.items.filter(({ kind }) => kind === 'chat').map(({ id, name }) => ({ value: id, label: name })) ?? []
  );
}

export function AgentForm({ agent: { id, isDefault: _isDefault, modelId, ...settings } }: { agent: Agent }): ReactNode {
  const t = useText();
  const common = useCommonText();
  const models = useModelOptions();
  const connections = useApi('listConnections', { limit: 500 });
  const bases = useApi('listKnowledgeBases', { limit: 500 });
  const form = useForm({ initialValues: { ...settings, modelId: modelId ?? '' } });
  const save = useAction('updateAgent', { inline: true, done: common.saved });
  // The agent's model may have been deleted, or be one that this person cannot list. It is kept unless they choose
  // another.
  const submit = (values: typeof form.values): void =>
    save.mutate({ ...values, id, modelId: values.modelId !== (modelId ?? '') ? values.modelId || null : undefined });
  return (
    <Form form={form} action={save} onSubmit={submit}>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <TextInput label={common.name} required {...form.getInputProps('name')} />
        <NativeSelect
          label={t.model}
          data={[{ value: '', label: t.defaultModel }, ...models]}
          {...form.getInputProps('modelId')}
        />
      </SimpleGrid>
      <Textarea
        label={t.instructions}
        description={t.instructionsHint}
        autosize
        minRows={3}
        maxLength={8000}
        {...form.getInputProps('instructions')}
      />
      <Allowed
        label={t.connections}
        choices={connections.data?.items}
        value={form.values.connectionIds}
        onChange={(ids) => form.setFieldValue('connectionIds', ids)}
      />
      <Allowed
        label={t.knowledgeBases}
        choices={bases.data?.items}
        value={form.values.knowledgeBaseIds}
        onChange={(ids) => form.setFieldValue('knowledgeBaseIds', ids)}
      />
      <SimpleGrid cols={{ base: 1, sm: 3 }}>
        {(['maxToolCalls', 'maxSeconds', 'maxTokens'] as const).map((limit) => (
          <NumberInput
            key={limit}
            label={t[limit]}
            required
            hideControls
            allowDecimal={false}
            allowNegative={false}
            {...form.getInputProps(limit)}
          />
        ))}
      </SimpleGrid>
    </Form>
  );
}

interface AllowedProps {
  label: string;
  choices?: { id: string; name: string }[];
  value: string[] | null;
  onChange: (ids: string[] | null) => void;
}

function Allowed({ label, choices = [], value, onChange }: AllowedProps): ReactNode {
  return (
    <Stack gap={8}>
      <Checkbox
        label={useText().everything(label)}
        checked={!value}
        onChange={() => onChange(value ? null : choices.map(({ id }) => id))}
      />
      {value && (
        <Checkbox.Group aria-label={label} value={value} onChange={onChange}>
          <Group gap="8px 20px" pl={30}>
            {choices.map(({ id, name }) => (
              <Checkbox key={id} value={id} label={name} />
            ))}
          </Group>
        </Checkbox.Group>
      )}
    </Stack>
  );
}
