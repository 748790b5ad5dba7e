import { Checkbox, Stack, Text } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useState, type ReactNode } from 'react';
import { useAction, usePaged } from '../api';
import { Dialog, Form, Loaded, SearchInput, useTimeFormat } from '../ui';
import { useText } from './text';

export function MergeDialog({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const [t, format] = [useText(), useTimeFormat()];
  const [search, setSearch] = useState('');
  const { query } = usePaged('listIncidents', search ? { search } : { status: 'active' });
  const form = useForm({ initialValues: { incidentIds: [] as string[] } });
  const merge = useAction('mergeIncidents', { inline: true, onSuccess: onClose });
  return (
    <Dialog title={t.mergeTitle} onClose={onClose}>
      <SearchInput value={search} onChange={setSearch} />
      <Form
        form={form}
        action={merge}
        submitLabel={t.merge}
        onCancel={onClose}
        onSubmit={(values) => merge.mutate({ id, ...values })}
      >
        <Text size="sm" c="dimmed" mt="xs">
          {t.mergeHint}
        </Text>
        <Loaded query={query}>
          {({ items }) => {
            const others = items.filter((incident) => incident.id !== id);
            if (others.length === 0) return <Text size="sm">{t.nothingToMerge}</Text>;
            return (
              <Checkbox.Group aria-label={t.title} {...form.getInputProps('incidentIds')}>
                <Stack gap="xs">
                  {others.map(({ id, title, service, startedAt }) => (
                    <Checkbox
                      key={id}
                      value={id}
                      label={title}
                      description={[service, format(startedAt)].filter(Boolean).join(' · ')}
                    />
                  ))}
                </Stack>
              </Checkbox.Group>
            );
          }}
        </Loaded>
      </Form>
    </Dialog>
  );
}
