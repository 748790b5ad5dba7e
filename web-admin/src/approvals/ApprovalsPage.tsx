import { Anchor, Stack } from '@mantine/core';
import { IconShieldCheck } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { usePaged } from '../api';
import { Empty, Loaded, Page, Pager } from '../ui';
import { ApprovalView, REFRESH_MS } from './ApprovalCard';
import { useText } from './text';

export default function ApprovalsPage(): ReactNode {
  const t = useText();
  const approvals = usePaged('listApprovals', { limit: 20 }, { refetchInterval: REFRESH_MS });
  return (
    <Page title={t.title} description={t.intro} narrow>
      <Loaded query={approvals.query}>
        {({ items }) => (
          <Stack gap="sm">
            {items.length === 0 && <Empty icon={IconShieldCheck} title={t.none} hint={t.noneHint} />}
            {items.map((approval) => {
              const link = (
                <Anchor component={Link} href={`/diagnostics/${approval.diagnosticId}`} size="sm">
                  {t.openDiagnosis}
                </Anchor>
              );
              return <ApprovalView key={approval.id} approval={approval} link={link} />;
            })}
          </Stack>
        )}
      </Loaded>
      <Pager {...approvals} />
    </Page>
  );
}
