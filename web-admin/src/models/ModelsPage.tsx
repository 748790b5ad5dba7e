import { formatValue } from '@inquest/analysis/units';
import type { Model } from '@inquest/contracts';
import { Alert, Badge, Button, Group, Loader, Text } from '@mantine/core';
import { IconSparkles } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { useAction, usePaged } from '../api';
import { RowButton, Empty, Page, PagedTable, useCommonText, useConfirm, type Column } from '../ui';
import { ModelDialog } from './ModelDialog';
import { useText } from './text';

export default function ModelsPage(): ReactNode {
  const [t, common] = [useText(), useCommonText()];
  const [models, remove, test] = [usePaged('listModels', {}), useAction('deleteModel'), useAction('testModel')];
  const [editing, setEditing] = useState<{ model?: Model } | null>(null);
  const [confirm, confirmation] = useConfirm();
  const items = models.query.data?.items ?? [];
  const tested = items.find(({ id }) => id === test.variables?.id);
  const columns: Column<Model>[] = [
    {
      title: common.name,
      cell: (model) => (
        <>
          {model.name} {model.default && <Badge color="teal">{t.isDefault}</Badge>}
        </>
      ),
    },
    { title: t.kind, cell: ({ kind }) => t.kinds[kind] },
    {
      title: t.model,
      cell: ({ model, baseUrl }) => (
        <div style={{ overflowWrap: 'anywhere' }}>
          {model}
          <Text size="xs" c="dimmed">
            {baseUrl}
          </Text>
        </div>
      ),
    },
    { title: t.contextTokens, align: 'right', cell: ({ contextTokens }) => contextTokens.toLocaleString() },
    { title: t.prices, align: 'right', cell: ({ inputPrice, outputPrice }) => `${inputPrice} / ${outputPrice}` },
    {
      width: 190,
      cell: ({ id, name }) => (
        <Group gap={4} justify="flex-end" wrap="nowrap">
          {test.isPending && tested?.id === id && <Loader size={14} />}
          <RowButton label={t.test} of={name} onClick={() => test.mutate({ id })} />
          <RowButton
            label={common.edit}
            of={name}
            onClick={() => setEditing({ model: items.find((model) => model.id === id) })}
          />
          <RowButton
            danger
            label={common.delete}
            of={name}
            onClick={() =>
              confirm({ title: t.deleteTitle(name), message: t.deleteWarning, onConfirm: () => remove.mutate({ id }) })
            }
          />
        </Group>
      ),
    },
  ];
  return (
    <Page title={t.models} description={t.hint} actions={<Button onClick={() => setEditing({})}>{t.add}</Button>}>
      {test.data && tested && (
        <Alert color={test.data.ok ? 'green' : 'red'} p="sm">
          {test.data.error ?? t.works(tested.name, formatValue(test.data.durationMs, 'milliseconds'))}{' '}
          {test.data.toolCalling === false && t.noTools}
        </Alert>
      )}
      <PagedTable
        paged={models}
        columns={columns}
        rowKey={({ id }) => id}
        empty={<Empty icon={IconSparkles} title={t.none} hint={t.noneHint} />}
      />
      {editing && (
        <ModelDialog
          saved={editing.model}
          isFirst={(kind) => !items.some((model) => model.kind === kind)}
          onClose={() => setEditing(null)}
          onSaved={({ id }) => {
            setEditing(null);
            test.mutate({ id });
          }}
        />
      )}
      {confirmation}
    </Page>
  );
}
