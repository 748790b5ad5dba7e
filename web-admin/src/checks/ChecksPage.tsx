import type { StoredCheck } from '@inquest/contracts';
import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { useAction, usePaged } from '../api';
import { Empty, Page, PagedTable, RowActions, Time, useCommonText, type Column } from '../ui';
import { useText } from './text';

const pageOf = ({ id }: Pick<StoredCheck, 'id'>): string => `/admin/checks/${id}`;

export default function ChecksPage(): ReactNode {
  const t = useText();
  const common = useCommonText();
  const [, navigate] = useLocation();
  const checks = usePaged('listChecks', {});
  const remove = useAction('deleteCheck');
  const columns: Column<StoredCheck>[] = [
    { title: common.name, cell: ({ title }) => title },
    { title: t.id, cell: ({ name }) => name },
    { title: t.changed, cell: ({ updatedAt }) => <Time value={updatedAt} format="ago" /> },
    {
      cell: (check) => (
        <RowActions
          name={check.title}
          warning={t.deleteWarning}
          onEdit={() => navigate(pageOf(check))}
          onDelete={() => remove.mutate({ id: check.id })}
        />
      ),
    },
  ];
  const add = (
    <Button component={Link} href={pageOf({ id: 'new' })}>
      {t.add}
    </Button>
  );
  return (
    <Page title={t.title} description={t.description} actions={add}>
      <PagedTable paged={checks} columns={columns} href={pageOf} empty={<Empty title={t.none} hint={t.noneHint} />} />
    </Page>
  );
}
