import type { Approval } from '@inquest/contracts';
import { Anchor, Stack, Text } from '@mantine/core';
import { IconShieldCheck } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useCan, usePaged, useSession } from '../api';
import { Empty, Loaded, Page, Pager } from '../ui';
import { ApprovalView, REFRESH_MS } from './ApprovalCard';
import { useText } from './text';

function WayToDiagnosis({ diagnosticId, privateTo }: Approval): ReactNode {
  const t = useText();
  const { user } = useSession();
  const can = useCan();
  if (privateTo && privateTo.id !== user.id) return <Text size="sm">{t.privateTo(privateTo.name)}</Text>;
  if (!can('diagnostics:read')) return null;
  return (
    <Anchor component={Link} href={`/diagnostics/${diagnosticId}`} size="sm">
      {t.openDiagnosis}
    </Anchor>
  );
}

export default function ApprovalsPage(): ReactNode {
  const t = useText();
  const approvals = usePaged('listApprovals', { limit: 20 }, { refetchInterval: REFRESH_MS });
  return (
    <Page title={t.title} description={t.intro} narrow>
      <Loaded query={approvals.query}>
        {({ items }) => (
          <Stack gap="sm">
            {items.length === 0 && <Empty icon={IconShieldCheck} title={t.none} hint={t.noneHint} />}
            {items.map((approval) => (
              <ApprovalView key={approval.id} approval={approval} link={<WayToDiagnosis {...approval} />} />
            ))}
          </Stack>
        )}
      </Loaded>
      <Pager {...approvals} />
    </Page>
  );
}
