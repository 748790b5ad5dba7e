import type { Diagnostic } from '@inquest/contracts';
import { Textarea } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useAction } from '../api';
import { Form } from '../ui';
import { useCaseText } from './case-text';
import { EntityPicker } from './EntityPicker';

interface Props {
  task: Diagnostic;
  onClose: () => void;
}

/** The server puts the picked entity's name before the person's own words. */
function ownWords({ correction }: Diagnostic): string {
  if (!correction) return '';
  const { cause, entity } = correction;
  if (cause === entity?.name) return '';
  return entity && cause.startsWith(`${entity.name}: `) ? cause.slice(entity.name.length + 2) : cause;
}

export function CorrectionForm({ task, onClose }: Props): ReactNode {
  const t = useCaseText();
  const form = useForm({
    initialValues: { cause: ownWords(task), entity: task.correction?.entity ?? null },
    validate: { cause: (cause, { entity }) => (cause.trim() || entity ? null : t.causeOrEntity) },
  });
  const save = useAction('reviewCase', { inline: true, onSuccess: onClose });
  return (
    <Form
      form={form}
      action={save}
      onCancel={onClose}
      onSubmit={({ cause, entity }) =>
        save.mutate({ id: task.id, cause: cause.trim() || undefined, entity: entity ?? undefined })
      }
    >
      <Textarea label={t.realCause} autoFocus autosize minRows={2} maxLength={2000} {...form.getInputProps('cause')} />
      <EntityPicker
        label={t.entity}
        description={t.entityHint}
        analysis={task.analysis}
        value={form.values.entity}
        onChange={(entity) => form.setFieldValue('entity', entity)}
      />
    </Form>
  );
}

export function FixForm({ task, onClose }: Props): ReactNode {
  const t = useCaseText();
  const form = useForm({ initialValues: { fix: task.fix ?? '' } });
  const save = useAction('reviewCase', { inline: true, onSuccess: onClose });
  return (
    <Form form={form} action={save} onCancel={onClose} onSubmit={({ fix }) => save.mutate({ id: task.id, fix })}>
      <Textarea label={t.fix} autoFocus autosize minRows={2} maxLength={4000} {...form.getInputProps('fix')} />
    </Form>
  );
}
