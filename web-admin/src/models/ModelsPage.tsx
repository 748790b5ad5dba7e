import { formatValue } from '@inquest/analysis/units';
import type { Model } from '@inquest/contracts';
import { Alert, Badge, Button, Text } from '@mantine/core';
import { IconSparkles } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { useAction, usePaged } from '../api';
import { Empty, Page, PagedTable, RowActions, RowButton, useCommonText, useServerText, type Column } from '../ui';
import { ModelDialog } from './ModelDialog';
import { useText } from './text';

export default function ModelsPage(): ReactNode {
  const t = useText();
  const common = useCommonText();
  const say = useServerText();
  const models = usePaged('listModels', {});
  const remove = useAction('deleteModel');
  const test = useAction('testModel');
  const [editing, setEditing] = useState<{ model?: Model } | null>(null);

  const items = models.query.data?.items ?? [];
  const tested = items.find(({ id }) => id === test.variables?.id);
  const deleteWarning = ({ id, kind, default: isDefault }: Model): string => {
    if (!isDefault) return t.deleteWarning;
    const next = items.findLast((other) => other.kind === kind && other.id !== id);
    return next ? t.deleteDefault(next.name) : t.deleteLast[kind];
  };
  const kindsWithoutDefault = [...new Set(items.map(({ kind }) => kind))].filter(
    (kind) => !items.some((model) => model.kind === kind && model.default),
  );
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
    {
      title: t.contextTokens,
      align: 'right',
      cell: ({ contextTokens, foundContextTokens: found }) => (
        <>
          {contextTokens.toLocaleString()}
          {found !== null && found < contextTokens && (
            <Text size="xs" c="orange">
              {t.serverGives(found.toLocaleString())}
            </Text>
          )}
        </>
      ),
    },
    { title: t.prices, align: 'right', cell: ({ inputPrice, outputPrice }) => `${inputPrice} / ${outputPrice}` },
    {
      width: 190,
      cell: (model) => (
        <RowActions
          name={model.name}
          warning={deleteWarning(model)}
          onEdit={() => setEditing({ model })}
          onDelete={() => remove.mutate({ id: model.id })}
        >
          <RowButton
            label={t.test}
            of={model.name}
            loading={test.isPending && tested === model}
            onClick={() => test.mutate({ id: model.id })}
          />
        </RowActions>
      ),
    },
  ];
  return (
    <Page title={t.models} description={t.hint} actions={<Button onClick={() => setEditing({})}>{t.add}</Button>}>
      {test.data && tested && (
        <Alert color={test.data.ok ? 'green' : 'red'} p="sm">
          {test.data.error
            ? say(test.data.error)
            : t.works(tested.name, formatValue(test.data.durationMs, 'milliseconds'))}{' '}
          {test.data.toolCalling === false && t.noTools}{' '}
          {test.data.streaming === false && tested.streaming && t.noStream}{' '}
          {test.data.foundContextTokens !== null && t.window(test.data.foundContextTokens.toLocaleString())}
        </Alert>
      )}
      {kindsWithoutDefault.map((kind) => (
        <Alert key={kind} color="yellow" p="sm">
          {t.noDefault[kind]}
        </Alert>
      ))}
      <PagedTable
        paged={models}
        columns={columns}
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
    </Page>
  );
}
