import { Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useAction } from '../api';
import { FormDialog } from '../ui';
import { openBacktest } from './Offer';
import { useText } from './text';

const toTime = (local: string): string | undefined => (local ? new Date(local).toISOString() : undefined);

export function PeriodDialog({ onClose }: { onClose: () => void }): ReactNode {
  const t = useText();
  const form = useForm({ initialValues: { from: '', to: '' } });
  const start = useAction('startBacktest', {
    inline: true,
    onSuccess(backtest) {
      onClose();
      openBacktest(backtest);
    },
  });
  return (
    <FormDialog
      title={t.otherPeriod}
      form={form}
      action={start}
      submitLabel={t.start}
      onClose={onClose}
      onSubmit={({ from, to }) => start.mutate({ from: toTime(from), to: toTime(to) })}
    >
      <Text size="sm" c="dimmed">
        {t.periodHint}
      </Text>
      <TextInput type="datetime-local" label={t.from} required {...form.getInputProps('from')} />
      <TextInput type="datetime-local" label={t.to} {...form.getInputProps('to')} />
    </FormDialog>
  );
}
