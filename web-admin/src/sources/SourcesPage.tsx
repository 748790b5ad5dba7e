import type { AlertFormat, AlertSender, AlertSource } from '@inquest/contracts';
import { Badge, Button, Code, Group, NativeSelect, Text } from '@mantine/core';
import { IconAntenna, IconSignature } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { useAction, useApi, usePaged } from '../api';
import {
  CopyButton,
  Empty,
  optionsOf,
  Page,
  PagedTable,
  RowActions,
  Section,
  Time,
  useCommonText,
  type Column,
} from '../ui';
import { Notices } from './Notices';
import { ReceiverSnippet, type Receiver } from './ReceiverSnippet';
import { SenderDialog } from './SenderDialog';
import { FORMAT_NAMES, ingestUrl } from './snippets';
import { SourceDialog } from './SourceDialog';
import { useText } from './text';

function Sources(): ReactNode {
  const t = useText();
  const common = useCommonText();
  const paged = usePaged('listAlertSources', {}, { refetchInterval: 5000 });
  const remove = useAction('deleteAlertSource');
  const [editing, edit] = useState<{ source?: AlertSource } | null>(null);
  const health = ({ poll, polledAt, error }: AlertSource): ReactNode => {
    if (error)
      return (
        <Text size="sm" c="red">
          {error}
        </Text>
      );
    if (!polledAt) return poll ? t.waiting : t.notPolled;
    return (
      <Group gap={6}>
        <Badge color="teal">{t.polled}</Badge>
        <Time value={polledAt} format="ago" />
      </Group>
    );
  };
  const columns: Column<AlertSource>[] = [
    {
      title: common.name,
      cell: ({ name, url }) => (
        <>
          <Text size="sm" fw={600}>
            {name}
          </Text>
          <Text size="sm" c="dimmed">
            {url}
          </Text>
        </>
      ),
    },
    { title: t.kind, width: 130, cell: ({ kind }) => (kind === 'prometheus' ? 'Prometheus' : 'Alertmanager') },
    { title: common.status, width: '35%', cell: health },
    {
      width: 150,
      cell: (source) => (
        <RowActions
          name={source.name}
          warning={t.deleteSource}
          onEdit={() => edit({ source })}
          onDelete={() => remove.mutate({ id: source.id })}
        />
      ),
    },
  ];
  return (
    <Section
      title={t.pulled}
      description={t.pulledHint}
      actions={<Button onClick={() => edit({})}>{t.addSource}</Button>}
    >
      <PagedTable
        paged={paged}
        columns={columns}
        empty={<Empty icon={IconAntenna} title={t.noSources} hint={t.noSourcesHint} />}
      />
      {editing && <SourceDialog {...editing} onClose={() => edit(null)} />}
    </Section>
  );
}

interface Choosing {
  onChoose: (receiver: Receiver) => void;
}

function Snippets({ format = 'alertmanager', sender: chosen, secret, onChoose }: Receiver & Choosing): ReactNode {
  const t = useText();
  const senders = useApi('listAlertSenders', { limit: 500 }).data?.items ?? [];
  // If a format has a sender that signs, the snippet that is offered for that format must sign too.
  const sender =
    senders.find(({ id }) => id === chosen?.id) ?? senders.find((each) => each.format === format && each.signed);
  const formats = optionsOf({ ...FORMAT_NAMES, generic: t.generic });
  const choice = (
    <NativeSelect
      aria-label={t.format}
      data={formats}
      value={format}
      onChange={({ currentTarget }) => onChoose({ format: currentTarget.value as AlertFormat })}
    />
  );
  return (
    <Section title={t.pushed} description={t.pushedHint} actions={choice}>
      <ReceiverSnippet
        key={format}
        format={format}
        sender={sender}
        secret={sender?.id === chosen?.id ? secret : undefined}
      />
    </Section>
  );
}

function Senders({ onChoose }: Choosing): ReactNode {
  const t = useText();
  const common = useCommonText();
  const paged = usePaged('listAlertSenders', {});
  const remove = useAction('deleteAlertSender');
  const [editing, edit] = useState<{ sender?: AlertSender } | null>(null);
  const columns: Column<AlertSender>[] = [
    {
      title: common.name,
      cell: ({ name, signed }) => (
        <Group gap={6} fw={600}>
          {name}
          {signed && <Badge color="teal">{t.signed}</Badge>}
        </Group>
      ),
    },
    {
      title: t.address,
      cell: (sender) => {
        const url = ingestUrl(sender.format, sender.name);
        return (
          <Group gap={4}>
            <Code>{url}</Code>
            <CopyButton value={url} />
            <Button size="compact-xs" variant="subtle" onClick={() => onChoose({ format: sender.format, sender })}>
              {t.showSetup}
            </Button>
          </Group>
        );
      },
    },
    {
      width: 150,
      cell: (sender) => (
        <RowActions
          name={sender.name}
          warning={t.deleteSender}
          onEdit={() => edit({ sender })}
          onDelete={() => remove.mutate({ id: sender.id })}
        />
      ),
    },
  ];
  const add = (
    <Button variant="default" onClick={() => edit({})}>
      {t.addSender}
    </Button>
  );
  return (
    <Section title={t.senders} description={t.sendersHint} actions={add}>
      <PagedTable
        paged={paged}
        columns={columns}
        empty={<Empty icon={IconSignature} title={t.noSenders} hint={t.noSendersHint} />}
      />
      {editing && (
        <SenderDialog
          {...editing}
          onSaved={(sender, secret) => onChoose({ format: sender.format, sender, secret })}
          onClose={() => edit(null)}
        />
      )}
    </Section>
  );
}

export default function SourcesPage(): ReactNode {
  const [receiver, choose] = useState<Receiver>({});
  return (
    <Page title={useText().title}>
      <Notices />
      <Sources />
      <Snippets {...receiver} onChoose={choose} />
      <Senders onChoose={choose} />
    </Page>
  );
}
