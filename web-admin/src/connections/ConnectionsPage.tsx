import type { Connection } from '@inquest/contracts';
import { Button, Text } from '@mantine/core';
import { IconPlug } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useCan, usePaged } from '../api';
import { Empty, LabelList, Page, PagedTable, useCommonText, type Column } from '../ui';
import { ConnectionDialog } from './ConnectionDialog';
import { HealthBadge } from './Health';
import { ImportDialog } from './ImportDialog';
import { kindName } from './kinds';
import { usePlace } from './place';
import { useText } from './text';

export default function ConnectionsPage(): ReactNode {
  const t = useText();
  const common = useCommonText();
  const { owner, base } = usePlace();
  const [, navigate] = useLocation();
  const [dialog, setDialog] = useState<'add' | 'import' | null>(null);
  const connections = usePaged('listConnections', { owner });
  const close = (): void => setDialog(null);
  const columns: Column<Connection>[] = [
    { title: common.name, cell: ({ name }) => name },
    { title: t.kind, cell: ({ kind }) => kindName(kind) },
    {
      title: t.address,
      cell: ({ url, command, serves }) => (
        <div>
          <Text size="sm" c="dimmed" style={{ overflowWrap: 'anywhere' }}>
            {url ?? command}
          </Text>
          <LabelList labels={serves} />
        </div>
      ),
    },
    { title: t.health, cell: (connection) => <HealthBadge {...connection} /> },
  ];
  const actions = useCan()('connections:write') && (
    <>
      <Button variant="default" onClick={() => setDialog('import')}>
        {t.import}
      </Button>
      <Button onClick={() => setDialog('add')}>{t.add}</Button>
    </>
  );
  return (
    <Page title={t.titles[owner]} description={t.intros[owner]} actions={actions}>
      <PagedTable
        paged={connections}
        columns={columns}
        href={({ id }) => `${base}/${id}`}
        empty={<Empty icon={IconPlug} title={t.none} hint={t.noneHints[owner]} />}
      />
      {dialog === 'add' && <ConnectionDialog onClose={close} onSaved={({ id }) => navigate(`${base}/${id}`)} />}
      {dialog === 'import' && <ImportDialog onClose={close} />}
    </Page>
  );
}
