import type { Channel } from '@inquest/contracts';
import { Badge, Button, Code, Group, Text } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { IconMessages } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { useAction, useApi, usePaged } from '../api';
import { Empty, Page, PagedTable, RowActions, RowButton, useCommonText, useServerText, type Column } from '../ui';
import { ChannelDialog } from './ChannelDialog';
import { useText } from './text';

function Health({ channel: { enabled, socket, error } }: { channel: Channel }): ReactNode {
  const t = useText();
  const say = useServerText();
  if (!enabled) return <Badge color="gray">{t.off}</Badge>;
  const problem = error ?? (socket?.error && `${t.deaf} ${socket.error}`);
  if (problem)
    return (
      <Text size="sm" c="red" style={{ overflowWrap: 'anywhere' }}>
        {say(problem)}
      </Text>
    );
  if (!socket) return <Badge color="teal">{t.on}</Badge>;
  return <Badge color={socket.open ? 'teal' : 'yellow'}>{socket.open ? t.connected : t.connecting}</Badge>;
}

function Buttons({ channel: { id, name, kind }, onEdit }: { channel: Channel; onEdit: () => void }): ReactNode {
  const t = useText();
  const remove = useAction('deleteChannel');
  const test = useAction('testChannel', {
    onSuccess: ({ error }) =>
      notifications.show({
        message: error ?? (kind === 'pagerduty' ? t.testPassed : t.testSent),
        withCloseButton: false,
        ...(error && { color: 'red', autoClose: 15_000 }),
      }),
  });
  return (
    <RowActions name={name} warning={t.deleteChannel} onEdit={onEdit} onDelete={() => remove.mutate({ id })}>
      <RowButton label={t.test} of={name} loading={test.isPending} onClick={() => test.mutate({ id })} />
    </RowActions>
  );
}

export default function ChannelsPage(): ReactNode {
  const t = useText();
  const common = useCommonText();
  const paged = usePaged('listChannels', {}, { refetchInterval: 3000 });
  const kinds = useApi('listChannelKinds', {}).data?.items;
  const [editing, edit] = useState<{ channel?: Channel } | null>(null);
  const columns: Column<Channel>[] = [
    {
      title: common.name,
      cell: ({ name, kind, target }) => (
        <>
          <Text size="sm" fw={600}>
            {name}
          </Text>
          <Text size="sm" c="dimmed">
            {kinds?.find((each) => each.name === kind)?.label ?? kind} · {target}
          </Text>
        </>
      ),
    },
    {
      title: t.gets,
      cell: ({ minLevel, match }) => (
        <Group gap={6}>
          {t.levels[minLevel]}
          {match.map((filter) => (
            <Code key={filter}>{filter}</Code>
          ))}
        </Group>
      ),
    },
    { title: common.status, width: '30%', cell: (channel) => <Health channel={channel} /> },
    { width: 190, cell: (channel) => <Buttons channel={channel} onEdit={() => edit({ channel })} /> },
  ];
  return (
    <Page
      title={t.channels}
      description={t.channelsHint}
      actions={<Button onClick={() => edit({})}>{t.addChannel}</Button>}
    >
      <PagedTable
        paged={paged}
        columns={columns}
        empty={<Empty icon={IconMessages} title={t.noChannels} hint={t.noChannelsHint} />}
      />
      {editing && kinds && <ChannelDialog kinds={kinds} {...editing} onClose={() => edit(null)} />}
    </Page>
  );
}
