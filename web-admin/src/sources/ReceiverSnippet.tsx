import type { AlertFormat, AlertSender } from '@inquest/contracts';
import { Button, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAction } from '../api';
import { CodeBlock } from '../ui';
import { ingestUrl, SNIPPETS } from './snippets';
import { useText } from './text';

export interface Receiver {
  format?: AlertFormat;
  sender?: AlertSender | undefined;
  /** The sender's signing secret, which is known only just after it was entered. */
  secret?: string | undefined;
}

/** What to paste into a sender, with a button that makes its ingest-only key and fills it in. */
export function ReceiverSnippet({ format = 'alertmanager', sender, secret }: Receiver): ReactNode {
  const t = useText();
  const makeKey = useAction('createKey', { refresh: false });
  const key = makeKey.data?.key;
  const signing = sender?.signed ? (secret ?? 'YOUR_SIGNING_SECRET') : undefined;
  return (
    <Stack gap="xs">
      <Group justify="space-between" gap="xs">
        <Text size="sm" flex="1 1 280px">
          {t.steps[format]}
        </Text>
        {!key && (
          <Button
            size="xs"
            variant="light"
            loading={makeKey.isPending}
            onClick={() => makeKey.mutate({ name: sender?.name ?? `${format} alerts`, scopes: ['alerts:ingest'] })}
          >
            {t.makeKey}
          </Button>
        )}
      </Group>
      {key && (
        <Text size="sm" fw={600} role="status">
          {t.keyShownOnce}
        </Text>
      )}
      <CodeBlock>{SNIPPETS[format](ingestUrl(format, sender?.name), key ?? 'YOUR_KEY', signing)}</CodeBlock>
      {format === 'grafana' && sender?.signed && !secret && <Text size="sm">{t.fillSecret(sender.name)}</Text>}
      {['localhost', '127.0.0.1', '[::1]'].includes(location.hostname) && (
        <Text size="xs" c="dimmed">
          {t.loopback}
        </Text>
      )}
    </Stack>
  );
}
