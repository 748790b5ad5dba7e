import type { AllowedRange } from '@inquest/contracts';
import { SimpleGrid, Stack, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useAction, usePaged } from '../api';
import { RowButton, Empty, Form, PagedTable, Section, useCommonText, useConfirm, type Column } from '../ui';
import { useText } from './text';

export function AllowedRanges(): ReactNode {
  const t = useText();
  const common = useCommonText();
  const form = useForm({ initialValues: { cidr: '', note: '' } });
  const ranges = usePaged('listAllowedRanges', {});
  const add = useAction('addAllowedRange', { inline: true, onSuccess: form.reset });
  const remove = useAction('removeAllowedRange');
  const confirm = useConfirm();
  const askToRemove = ({ id, cidr }: AllowedRange): void =>
    confirm({
      title: t.removeRangeTitle(cidr),
      message: t.removeRangeWarning,
      confirmLabel: t.remove,
      onConfirm: () => remove.mutate({ id }),
    });
  const columns: Column<AllowedRange>[] = [
    { title: t.range, cell: ({ cidr }) => cidr },
    { title: t.note, cell: ({ note }) => note },
    { cell: (range) => <RowButton danger label={t.remove} of={range.cidr} onClick={() => askToRemove(range)} /> },
  ];
  return (
    <Section title={t.ranges} description={t.rangesHint}>
      <Stack gap="sm">
        <PagedTable paged={ranges} columns={columns} empty={<Empty title={t.noRanges} />} />
        <Form form={form} action={add} onSubmit={add.mutate} submitLabel={common.add}>
          <SimpleGrid cols={{ base: 1, xs: 2 }}>
            <TextInput label={t.range} placeholder="10.20.0.0/16" required {...form.getInputProps('cidr')} />
            <TextInput label={t.note} {...form.getInputProps('note')} />
          </SimpleGrid>
        </Form>
      </Stack>
    </Section>
  );
}
