import type { KnowledgeBase } from '@inquest/contracts';
import { Checkbox, Textarea, TextInput } from '@mantine/core';
import { isNotEmpty, useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useAction, useCan } from '../api';
import { FormDialog, useCommonText } from '../ui';
import { useText } from './text';

/** Adds a base, or edits the one given. */
export function BaseDialog({ base, onClose }: { base?: KnowledgeBase; onClose: () => void }): ReactNode {
  const t = useText();
  const common = useCommonText();
  const manages = useCan()('knowledge:manage');
  const [, navigate] = useLocation();
  const form = useForm({
    initialValues: { name: base?.name ?? '', description: base?.description ?? '', personal: !manages },
    validate: { name: isNotEmpty(common.required) },
  });
  const create = useAction('createKnowledgeBase', {
    inline: true,
    onSuccess: ({ id }) => navigate(`/knowledge/${id}`),
  });
  const update = useAction('updateKnowledgeBase', { inline: true, onSuccess: onClose });
  return (
    <FormDialog
      title={base ? t.editBase : t.newBase}
      onClose={onClose}
      form={form}
      action={base ? update : create}
      onSubmit={({ personal, ...values }) =>
        base ? update.mutate({ id: base.id, ...values }) : create.mutate({ personal, ...values })
      }
    >
      <TextInput label={common.name} data-autofocus maxLength={200} {...form.getInputProps('name')} />
      <Textarea label={t.description} autosize minRows={2} maxLength={2000} {...form.getInputProps('description')} />
      {!base && (
        <Checkbox
          label={t.personal}
          description={t.personalHint}
          disabled={!manages}
          {...form.getInputProps('personal', { type: 'checkbox' })}
        />
      )}
    </FormDialog>
  );
}
