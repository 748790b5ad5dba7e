import type { Diagnostic } from '@inquest/contracts';
import { Alert, Button, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { useCan } from '../api';
import { defineText } from '../i18n';
import { useSharing } from './use-sharing';

const useText = defineText({
  en: {
    closed: 'This diagnosis is private, so an approver sees the request and not the evidence for it.',
    share: 'Share it with the workspace',
  },
  zh: { closed: '此诊断仅你可见，审批人只能看到请求，看不到相关证据。', share: '共享到工作区' },
});

/** For the owner of a private diagnosis that waits for someone else's approval. */
export function ShareForApproval({ task }: { task: Diagnostic }): ReactNode {
  const t = useText();
  const can = useCan();
  const { share, isPending } = useSharing(task.id);
  if (task.shared || can('approvals:decide') || !can('diagnostics:write')) return null;
  return (
    <Alert color="violet" p="sm">
      <Group justify="space-between" gap="xs">
        {t.closed}
        <Button size="xs" loading={isPending} onClick={share}>
          {t.share}
        </Button>
      </Group>
    </Alert>
  );
}
