import { Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAction, useApi } from '../api';
import { Loaded, RowButton, Section, Time } from '../ui';
import { useText } from './text';

/** For the account page. */
export function ChatIdentities(): ReactNode {
  const t = useText();
  const identities = useApi('listChatIdentities', {});
  const unlink = useAction('unlinkChatIdentity');
  return (
    <Section title={t.chatAccounts} description={t.chatAccountsHint}>
      {identities.data?.items.length !== 0 && (
        <Loaded query={identities}>
          {({ items }) =>
            items.map(({ id, platform, chatUserId, createdAt }) => (
              <Group key={id} justify="space-between" py={4}>
                <Text size="sm" style={{ overflowWrap: 'anywhere' }}>
                  {platform} · {chatUserId} · <Time value={createdAt} format="ago" />
                </Text>
                <RowButton label={t.unlink} of={chatUserId} danger onClick={() => unlink.mutate({ id })} />
              </Group>
            ))
          }
        </Loaded>
      )}
    </Section>
  );
}
