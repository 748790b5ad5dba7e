import type { EntityReference, StoredDeclaration } from '@inquest/contracts';
import { Badge, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAction, useCan, usePaged } from '../api';
import { Empty, PagedTable, RowButton, Time, type Column } from '../ui';
import { useText } from './text';

function nameOf({ name, cluster, namespace }: EntityReference): string {
  const place = [cluster, namespace].filter(Boolean).join('/');
  return place ? `${name} (${place})` : name;
}

export function useDeclarationColumns(): Column<StoredDeclaration>[] {
  const t = useText();
  const can = useCan();
  const withdraw = useAction('deleteDeclaration', { done: t.withdrawn });
  const sentenceOf = ({ kind, entity, other = entity }: StoredDeclaration): string =>
    t.statements[kind](nameOf(entity), nameOf(other));
  return [
    {
      title: t.declaration,
      cell: (row) => (
        <>
          <Group gap="xs">
            {sentenceOf(row)}
            {!row.matched && <Badge color="orange">{t.unmatched}</Badge>}
          </Group>
          <Text size="xs" c="dimmed">
            {row.note}
          </Text>
        </>
      ),
    },
    { title: t.when, width: 140, cell: ({ createdAt }) => <Time value={createdAt} format="ago" /> },
    {
      width: 100,
      cell: (row) =>
        can('incidents:write') && (
          <RowButton danger label={t.withdraw} of={sentenceOf(row)} onClick={() => withdraw.mutate({ id: row.id })} />
        ),
    },
  ];
}

export function Declarations(): ReactNode {
  const t = useText();
  const paged = usePaged('listDeclarations', {});
  const empty = <Empty title={t.noDeclarations} hint={t.noDeclarationsHint} />;
  return <PagedTable paged={paged} columns={useDeclarationColumns()} empty={empty} />;
}
