import type { Incident } from '@inquest/contracts';
import { NativeSelect } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useAction, useApi } from '../api';
import { FormDialog, Loaded } from '../ui';
import { useText } from './text';

export function AssignDialog({
  incident: { id, assignee },
  onClose,
}: {
  incident: Incident;
  onClose: () => void;
}): ReactNode {
  const t = useText();
  const people = useApi('listAssignees', {});
  const form = useForm({ initialValues: { userId: assignee?.id ?? '' } });
  const assign = useAction('assignIncident', { inline: true, onSuccess: onClose });
  return (
    <FormDialog
      title={t.assign}
      onClose={onClose}
      form={form}
      action={assign}
      onSubmit={({ userId }) => assign.mutate({ id, userId: userId || null })}
    >
      <Loaded query={people}>
        {({ items }) => {
          // Someone who has left since is still the assignee, until another choice is saved.
          const former = assignee && !items.some((person) => person.id === assignee.id) ? [assignee] : [];
          const options = [...former, ...items].map((person) => ({ value: person.id, label: person.name }));
          return (
            <NativeSelect
              label={t.assignee}
              data={[{ value: '', label: t.nobody }, ...options]}
              {...form.getInputProps('userId')}
            />
          );
        }}
      </Loaded>
    </FormDialog>
  );
}
