import type { Diagnostic, Finding, Recovery } from '@inquest/contracts';
import { Paper, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { ClaimText } from '../diagnosis/Claims';
import { EvidenceFrame } from '../diagnosis/evidence/EvidenceFrame';
import { FindingChart } from '../diagnosis/findings/FindingChart';
import { useLiveChain } from '../diagnosis/live/use-live-chain';
import { TroubleTime } from '../diagnosis/local-times';
import { RecoveryNote } from '../diagnosis/recovery/RecoveryNote';
import { ReviewedVerdict } from '../diagnosis/ReviewedVerdict';
import { useLanguage } from '../i18n';
import { Loaded } from '../ui';

interface Props {
  id: string;
  recovery: Recovery | null;
  children: ReactNode;
}

/**
 * Picks the best chart of the cause. Without a cause there is no chart, because any other would be mistaken for the
 * cause.
 */
function chartedFinding({ verdict, correction, suspects: [cause], analysis }: Diagnostic): Finding | undefined {
  if (verdict !== 'root_cause' || correction) return undefined;
  return cause?.findingIds.map((id) => analysis?.findings.find((each) => each.id === id)).find((each) => each?.chart);
}

/** A diagnosis's verdict, next step and chart, live. `children` go at the foot of the verdict. */
export function IncidentAnswer({ id, recovery, children }: Props): ReactNode {
  const language = useLanguage();
  const { query, chain } = useLiveChain(id);
  if (!chain) return <Loaded query={query}>{() => null}</Loaded>;
  const { task } = chain;
  const finding = chartedFinding(task);
  return (
    <TroubleTime value={Date.parse(task.analysis?.onset ?? task.to ?? task.createdAt)}>
      <EvidenceFrame chain={chain}>
        <Stack gap="md">
          <RecoveryNote task={task} recovery={recovery} />
          <ReviewedVerdict chain={chain}>{children}</ReviewedVerdict>
          {finding && (
            <Paper withBorder p="md" fz="sm">
              <ClaimText text={finding.text[language]} evidenceIds={[finding.id]} />
              <FindingChart finding={finding} analysis={task.analysis} height={150} />
            </Paper>
          )}
        </Stack>
      </EvidenceFrame>
    </TroubleTime>
  );
}
