import type { ApiKey } from '@inquest/contracts';
import { Badge, Text } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { IconKey } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useAction, useCan, usePaged } from '../api';
import { RowButton, Empty, PagedTable, Time, useCommonText, useConfirm, type Column } from '../ui';
import { PermissionList } from './Permissions';
import { useText } from './text';

/** The viewer's own keys, or with `all` everyone's. */
export function KeyTable({ all = false }: { all?: boolean }): ReactNode {
  const t = useText();
  const common = useCommonText();
  const can = useCan();
  const keys = usePaged('listKeys', { all });
  const revoke = useAction('revokeKey', {
    onSuccess({ kept }) {
      if (kept.length)
        notifications.show({ message: t.keysKept(kept.map(({ name }) => name).join(', ')), autoClose: false });
    },
  });
  const confirm = useConfirm();
  const askToRevoke = ({ id, name }: ApiKey): void =>
    confirm({
      title: t.revokeTitle(name),
      message: t.revokeWarning,
      confirmLabel: t.revoke,
      onConfirm: () => revoke.mutate({ id }),
    });
  const expiry = ({ expiresAt, pausesAt }: ApiKey): ReactNode => {
    if (pausesAt && Date.parse(pausesAt) < keys.query.dataUpdatedAt) return <Badge color="yellow">{t.paused}</Badge>;
    if (!expiresAt) return t.never;
    return Date.parse(expiresAt) < keys.query.dataUpdatedAt ? (
      <Badge color="red">{t.expired}</Badge>
    ) : (
      <Time value={expiresAt} />
    );
  };
  const columns: Column<ApiKey>[] = [
    {
      title: common.name,
      cell: ({ name, prefix, fromEnvironment, madeBy }) => (
        <>
          {name}
          <Text size="xs" c="dimmed">
            {fromEnvironment ? t.fromEnvironment : `${prefix}…`}
            {madeBy && ` · ${t.madeBy(madeBy)}`}
          </Text>
        </>
      ),
    },
    ...(all ? [{ title: t.owner, cell: ({ ownerName }: ApiKey) => ownerName }] : []),
    { title: t.access, cell: ({ scopes }) => (scopes ? <PermissionList permissions={scopes} /> : t.accessKinds.full) },
    { title: t.lastUsed, cell: ({ lastUsedAt }) => (lastUsedAt ? <Time value={lastUsedAt} format="ago" /> : t.unused) },
    {
      title: t.expires,
      cell: (key) => (
        <>
          {expiry(key)}
          {key.pausesAt && (
            <Text size="xs" c="dimmed">
              {t.needsSignIn} <Time value={key.pausesAt} />
            </Text>
          )}
        </>
      ),
    },
    {
      cell: (key) =>
        !key.fromEnvironment && <RowButton danger label={t.revoke} of={key.name} onClick={() => askToRevoke(key)} />,
    },
  ];
  return (
    <PagedTable
      paged={keys}
      columns={columns}
      empty={<Empty icon={IconKey} title={t.noKeys} hint={can('keys:write') && t.noKeysHint} />}
    />
  );
}
