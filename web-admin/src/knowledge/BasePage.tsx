import type { KnowledgeBase, KnowledgeDocument } from '@inquest/contracts';
import { Badge, Button, Group, Stack, Text } from '@mantine/core';
import { IconFileText, IconPencil } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { Link, useLocation, useParams } from 'wouter';
import { useAction, useApi, usePaged, useUrlState } from '../api';
import {
  CodeBlock,
  Empty,
  Loaded,
  NoMatch,
  Page,
  PagedTable,
  SearchInput,
  Time,
  useChoiceFilter,
  useCommonText,
  useConfirm,
  type Column,
} from '../ui';
import { IndexingBadges, StatusBadge } from './Badges';
import { BaseDialog } from './BaseDialog';
import { useText } from './text';
import { Upload } from './Upload';

const WHILE_INDEXING_MS = 1000;

function Documents({ base }: { base: KnowledgeBase }): ReactNode {
  const t = useText();
  const common = useCommonText();
  const [{ search }, setFilters] = useUrlState({ search: '' });
  const [type, typeFilter] = useChoiceFilter('type', t.types, { label: t.type, any: t.allTypes });
  const [status, statusFilter] = useChoiceFilter('status', t.statuses, { label: common.status, any: t.allStatuses });
  const documents = usePaged(
    'listDocuments',
    { id: base.id, search, type, status },
    {
      refetchInterval: ({ state }) =>
        base.pendingCount > 0 || state.data?.items.some((item) => item.status === 'pending')
          ? WHILE_INDEXING_MS
          : false,
    },
  );
  const columns: Column<KnowledgeDocument>[] = [
    { title: common.name, cell: ({ name }) => name },
    { title: t.type, width: 120, cell: (document) => t.types[document.type] },
    {
      title: common.status,
      cell: (document) => (
        <Stack gap={2} align="flex-start">
          <Group gap={4}>
            <StatusBadge status={document.status} supersededBy={document.supersededBy} />
            {document.redactedCount > 0 && (
              <Badge color="yellow" miw="max-content">
                {t.hidden(document.redactedCount)}
              </Badge>
            )}
          </Group>
          {document.error && (
            <Text size="xs" c="red">
              {document.error}
            </Text>
          )}
        </Stack>
      ),
    },
    {
      title: t.updated,
      width: 160,
      hideOnPhone: true,
      cell: ({ updatedAt }) => <Time value={updatedAt} format="ago" />,
    },
  ];
  const none = (
    <Empty icon={IconFileText} title={t.noDocuments} hint={base.writable && t.noDocumentsHint}>
      {base.writable && <CodeBlock>{`inquest knowledge sync ./runbooks --base ${base.id}`}</CodeBlock>}
    </Empty>
  );

  return (
    <>
      {base.documentCount > 0 && (
        <Group gap="xs">
          <SearchInput value={search} onChange={(text) => setFilters({ search: text })} placeholder={common.name} />
          {typeFilter}
          {statusFilter}
        </Group>
      )}
      <PagedTable
        paged={documents}
        columns={columns}
        href={({ id }) => `/knowledge/${base.id}/documents/${id}`}
        empty={base.documentCount > 0 ? <NoMatch /> : none}
      />
    </>
  );
}

function Base({ base }: { base: KnowledgeBase }): ReactNode {
  const t = useText();
  const common = useCommonText();
  const [, navigate] = useLocation();
  const [editing, setEditing] = useState(false);
  const confirm = useConfirm();
  const remove = useAction('deleteKnowledgeBase', { onSuccess: () => navigate('/knowledge') });
  const askToDelete = (): void =>
    confirm({
      title: common.deleteNamed(base.name),
      message: t.deleteBaseHint(base.documentCount),
      onConfirm: () => remove.mutate({ id: base.id }),
    });
  const deleteButton = (
    <Button variant="default" c="red" loading={remove.isPending} onClick={askToDelete}>
      {common.delete}
    </Button>
  );
  return (
    <Page
      title={base.name}
      back={{ href: '/knowledge', label: t.title }}
      description={
        <Group gap="xs">
          <Badge color="gray">{base.personal ? t.personal : t.workspace}</Badge>
          <IndexingBadges base={base} />
          {base.description}
        </Group>
      }
      actions={
        base.writable ? (
          <>
            <Button
              component={Link}
              href={`/knowledge/${base.id}/documents/new`}
              variant="default"
              leftSection={<IconPencil size={16} />}
            >
              {t.write}
            </Button>
            <Button variant="default" onClick={() => setEditing(true)}>
              {common.edit}
            </Button>
            {deleteButton}
          </>
        ) : (
          base.personal && deleteButton
        )
      }
    >
      {base.writable && <Upload baseId={base.id} />}
      <Documents base={base} />
      {editing && <BaseDialog base={base} onClose={() => setEditing(false)} />}
    </Page>
  );
}

export default function BasePage(): ReactNode {
  const { baseId } = useParams<{ baseId: string }>();
  const base = useApi(
    'getKnowledgeBase',
    { id: baseId },
    { refetchInterval: ({ state }) => (state.data?.pendingCount ? WHILE_INDEXING_MS : false) },
  );
  return <Loaded query={base}>{(data) => <Base base={data} />}</Loaded>;
}
