import type { PlannedSilence } from '@inquest/contracts';
import { Checkbox, NativeSelect, ScrollArea, Stack, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { notifications } from '@mantine/notifications';
import type { ReactNode } from 'react';
import { useAction, useApi } from '../api';
import { Dialog, Form, Loaded } from '../ui';
import { Matchers, SourceErrors } from './Silences';
import { useText } from './text';

const MINUTES = [30, 60, 120, 240, 480, 1440];

interface Props {
  id: string;
  onClose: () => void;
}

function SilenceForm({ id, planned, onClose }: Props & { planned: PlannedSilence[] }): ReactNode {
  const t = useText();
  const all = [...new Set(planned.map(({ alertId }) => alertId))];
  const form = useForm({
    initialValues: { alertIds: all, minutes: '60', comment: '' },
    validate: { alertIds: (ids) => (ids.length > 0 ? null : t.tickOne) },
  });
  const silence = useAction('silenceIncident', {
    inline: true,
    onSuccess({ created, errors }) {
      if (errors.length > 0)
        notifications.show({
          color: 'red',
          message: `${t.onlySome(created)} ${errors.join(' ')}`,
          autoClose: 15_000,
          withCloseButton: false,
        });
      onClose();
    },
  });
  return (
    <Form
      form={form}
      action={silence}
      submitLabel={t.silenceCount(form.values.alertIds.length)}
      onCancel={onClose}
      onSubmit={(values) => silence.mutate({ id, ...values, minutes: Number(values.minutes) })}
    >
      <Checkbox.Group label={t.alerts} description={t.silenceHint} {...form.getInputProps('alertIds')}>
        <ScrollArea.Autosize mah={320} mt="xs">
          <Stack gap="xs">
            {planned.map(({ alertId, name, source, matchers }, at) => (
              <Checkbox
                key={at}
                value={alertId}
                label={`${name} · ${source}`}
                description={<Matchers matchers={matchers} />}
              />
            ))}
          </Stack>
        </ScrollArea.Autosize>
      </Checkbox.Group>
      <NativeSelect
        label={t.duration}
        data={MINUTES.map((minutes) => ({ value: String(minutes), label: t.lasting(minutes) }))}
        {...form.getInputProps('minutes')}
      />
      <TextInput label={t.reason} {...form.getInputProps('comment')} />
    </Form>
  );
}

/** Shows the exact labels first. They are read once, so that the list cannot change under the reader. */
export function SilenceDialog({ id, onClose }: Props): ReactNode {
  const t = useText();
  const preview = useApi('previewSilences', { id }, { gcTime: 0, staleTime: Infinity });
  return (
    <Dialog title={t.silenceTitle} size="lg" onClose={onClose}>
      <Loaded query={preview}>
        {({ items, leftOut, errors }) => (
          <Stack gap="sm">
            <SourceErrors errors={errors} />
            {leftOut > 0 && <Text size="sm">{t.leftOut(leftOut)}</Text>}
            {items.length > 0 && <SilenceForm id={id} planned={items} onClose={onClose} />}
            {items.length + leftOut === 0 && <Text size="sm">{t.nothingToSilence}</Text>}
          </Stack>
        )}
      </Loaded>
    </Dialog>
  );
}
