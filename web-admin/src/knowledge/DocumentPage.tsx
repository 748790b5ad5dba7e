import type { Output } from '@inquest/contracts';
import { Alert, Anchor, Badge, Button, Code, Group, Paper, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { Link, useLocation, useParams } from 'wouter';
import { useAction, useApi } from '../api';
import { Loaded, NoPermission, Page, Time, useCommonText, useConfirm } from '../ui';
import { StatusBadge } from './Badges';
import { DocumentText } from './DocumentText';
import { Editor } from './Editor';
import { useText } from './text';

function Document({ document }: { document: Output<'getDocument'> }): ReactNode {
  const t = useText();
  const common = useCommonText();
  const { id, name, knowledgeBaseId: baseId, content, error } = document;
  const [, navigate] = useLocation();
  const [editing, setEditing] = useState(false);
  const confirm = useConfirm();
  const remove = useAction('deleteDocument', { onSuccess: () => navigate(`/knowledge/${baseId}`) });
  const askToDelete = (): void =>
    confirm({ title: common.deleteNamed(name), message: t.deleteDocumentHint, onConfirm: () => remove.mutate({ id }) });
  return (
    <Page
      title={name}
      narrow={!editing}
      back={{ href: `/knowledge/${baseId}`, label: t.documents }}
      description={
        <Group gap="xs">
          <Badge color="gray">{t.types[document.type]}</Badge>
          <StatusBadge status={document.status} supersededBy={document.supersededBy} />
          <Time value={document.updatedAt} />
        </Group>
      }
      actions={
        document.writable &&
        !editing && (
          <>
            <Button onClick={() => setEditing(true)}>{common.edit}</Button>
            <Button variant="default" c="red" onClick={askToDelete}>
              {common.delete}
            </Button>
          </>
        )
      }
    >
      {error && (
        <Alert color="red" p="sm">
          {error} {document.chunkCount > 0 && t.olderSearched}
        </Alert>
      )}
      {document.supersededBy && (
        <Alert color="gray" p="sm">
          {t.supersededHint}{' '}
          <Anchor
            component={Link}
            href={`/knowledge/${baseId}/documents/${document.supersededBy}`}
            size="sm"
            underline="always"
          >
            {t.openLater}
          </Anchor>
        </Alert>
      )}
      {document.writable && document.status === 'indexed' && document.redactedCount > 0 && (
        <Alert color="yellow" p="sm" title={t.hidden(document.redactedCount)}>
          {t.hiddenHint}
          {document.redactedLines.map(({ line, text }) => (
            <Text key={line} size="xs" mt={4} style={{ overflowWrap: 'anywhere' }}>
              {t.line(line)} <Code>{text}</Code>
            </Text>
          ))}
        </Alert>
      )}
      {editing ? (
        <Editor
          baseId={baseId}
          document={document}
          onSaved={() => setEditing(false)}
          onCancel={() => setEditing(false)}
        />
      ) : (
        <Paper withBorder p="md">
          {content ? (
            <DocumentText markdown={content} />
          ) : (
            <Text size="sm" c="dimmed">
              {t.unread}
            </Text>
          )}
        </Paper>
      )}
    </Page>
  );
}

export default function DocumentPage(): ReactNode {
  const t = useText();
  const { baseId, id } = useParams<{ baseId: string; id: string }>();
  const [, navigate] = useLocation();
  const base = `/knowledge/${baseId}`;
  const document = useApi(
    'getDocument',
    { id },
    { enabled: id !== 'new', refetchInterval: ({ state }) => (state.data?.status === 'pending' ? 1000 : false) },
  );
  const knowledgeBase = useApi('getKnowledgeBase', { id: baseId }, { enabled: id === 'new' });
  if (id !== 'new') return <Loaded query={document}>{(data) => <Document key={id} document={data} />}</Loaded>;
  return (
    <Page title={t.write} back={{ href: base, label: t.documents }}>
      <Loaded query={knowledgeBase}>
        {({ writable }) =>
          writable ? (
            <Editor
              baseId={baseId}
              onSaved={(saved) => navigate(`${base}/documents/${saved}`, { replace: true })}
              onCancel={() => navigate(base)}
            />
          ) : (
            <NoPermission />
          )
        }
      </Loaded>
    </Page>
  );
}
