import { ApiError } from '@inquest/client';
import { Alert, Button, Text } from '@mantine/core';
import { IconLinkOff } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useAction, useApi, useSession } from '../api';
import { fromLink } from '../entrance/Entrance';
import { Empty, Loaded, Page } from '../ui';
import { useText } from './text';

function Question(): ReactNode {
  const t = useText();
  const { user } = useSession();
  const token = fromLink('token');
  const accept = useAction('acceptChatLink', { refresh: false });
  const link = useApi('previewChatLink', { token }, { enabled: !!token && accept.isIdle });
  if (accept.isSuccess) return <Alert color="teal">{t.linked}</Alert>;
  if (!token || (link.error instanceof ApiError && link.error.code === 'LINK_EXPIRED'))
    return <Empty icon={IconLinkOff} title={t.linkExpired} hint={t.linkExpiredHint} />;
  return (
    <Loaded query={link}>
      {({ platform, chatUserId, workspaceName }) => (
        <>
          <Text>{t.linkQuestion(platform, chatUserId, workspaceName, user.name)}</Text>
          <Alert color="yellow">{t.linkWarning}</Alert>
          <Button mr="auto" loading={accept.isPending} onClick={() => accept.mutate({ token })}>
            {t.link}
          </Button>
        </>
      )}
    </Loaded>
  );
}

export default function LinkChatPage(): ReactNode {
  return (
    <Page title={useText().linkTitle} narrow>
      <Question />
    </Page>
  );
}
