import type { KnowledgeBase } from '@inquest/contracts';
import { Button, Group, Text } from '@mantine/core';
import { IconBook2, IconPlus } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { useCan, usePaged, useUrlState } from '../api';
import { Empty, Page, PagedTable, SearchInput, useChoiceFilter, useCommonText, type Column } from '../ui';
import { IndexingBadges } from './Badges';
import { BaseDialog } from './BaseDialog';
import { SearchResults } from './SearchResults';
import { useText } from './text';

export default function KnowledgePage(): ReactNode {
  const t = useText();
  const common = useCommonText();
  const can = useCan();
  const [{ q }, setFilters] = useUrlState({ q: '' });
  const [type, typeFilter] = useChoiceFilter('type', t.types, { label: t.type, any: t.allTypes });
  const [adding, setAdding] = useState(false);
  const bases = usePaged('listKnowledgeBases', {});
  const columns: Column<KnowledgeBase>[] = [
    { title: common.name, cell: ({ name }) => name },
    {
      title: t.description,
      hideOnPhone: true,
      cell: ({ description }) => (
        <Text size="sm" c="dimmed" lineClamp={2}>
          {description}
        </Text>
      ),
    },
    { title: t.visibility, width: 130, cell: ({ personal }) => (personal ? t.personal : t.workspace) },
    {
      title: t.documents,
      width: 240,
      cell: (base) => (
        <Group gap="xs">
          {base.documentCount}
          <IndexingBadges base={base} />
        </Group>
      ),
    },
  ];
  const add = can('knowledge:write') && (
    <Button leftSection={<IconPlus size={16} />} onClick={() => setAdding(true)}>
      {t.newBase}
    </Button>
  );
  return (
    <Page title={t.title} description={t.about} actions={add}>
      <Group gap="xs">
        <SearchInput value={q} onChange={(text) => setFilters({ q: text })} placeholder={t.ask} />
        {typeFilter}
      </Group>
      {q.trim() ? (
        <SearchResults query={q} type={type} />
      ) : (
        <PagedTable
          paged={bases}
          columns={columns}
          href={({ id }) => `/knowledge/${id}`}
          empty={<Empty icon={IconBook2} title={t.noBases} hint={t.noBasesHint} />}
        />
      )}
      {adding && <BaseDialog onClose={() => setAdding(false)} />}
    </Page>
  );
}
