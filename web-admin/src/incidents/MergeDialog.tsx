import type { Incident } from '@inquest/contracts';
import { Checkbox, Stack, Text } from '@mantine/core';
import { isNotEmpty, useForm } from '@mantine/form';
import { useState, type ReactNode } from 'react';
import { useAction, usePaged } from '../api';
import { Dialog, Form, Loaded, SearchInput, useTimeFormat } from '../ui';
import { useText } from './text';

export function MergeDialog({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const t = useText();
  const format = useTimeFormat();
  const [search, setSearch] = useState('');
  const { query } = usePaged('listIncidents', search ? { search } : { status: 'active' });
  const form = useForm({
    initialValues: { ticked: [] as Incident[] },
    validate: { ticked: isNotEmpty(t.tickIncident) },
  });
  const { ticked } = form.values;
  const incidentIds = ticked.map((incident) => incident.id);
  const merge = useAction('mergeIncidents', { inline: true, onSuccess: onClose });
  return (
    <Dialog title={t.mergeTitle} onClose={onClose}>
      <SearchInput value={search} onChange={setSearch} />
      <Form
        form={form}
        action={merge}
        submitLabel={t.merge}
        onCancel={onClose}
        onSubmit={() => merge.mutate({ id, incidentIds })}
      >
        <Text size="sm" c="dimmed" mt="xs">
          {t.mergeHint}
        </Text>
        <Loaded query={query}>
          {({ items }) => {
            // Ticked incidents stay visible whatever the search, because all of them will be merged.
            const hidden = ticked.filter((incident) => !items.some((item) => item.id === incident.id));
            const others = [...hidden, ...items].filter((incident) => incident.id !== id);
            const tick = (ids: string[]): void =>
              form.setFieldValue(
                'ticked',
                others.filter((other) => ids.includes(other.id)),
              );
            if (others.length === 0) return <Text size="sm">{t.nothingToMerge}</Text>;
            return (
              <Checkbox.Group
                aria-label={t.title}
                {...form.getInputProps('ticked')}
                value={incidentIds}
                onChange={tick}
              >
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
