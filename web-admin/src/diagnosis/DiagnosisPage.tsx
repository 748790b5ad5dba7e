import { formatValue } from '@inquest/analysis/units';
import type { Diagnostic } from '@inquest/contracts';
import { Alert, Anchor, Badge, Group, Text } from '@mantine/core';
import { IconLock, IconWifiOff } from '@tabler/icons-react';
import { memo, useEffect, type ReactNode } from 'react';
import { Link, useParams } from 'wouter';
import { useWayBack } from '../backtest/way-back';
import { required } from '../required';
import { Loaded, onDemand, OutcomeBadge, Page, SeverityBadge, Time } from '../ui';
import { Actions } from './Actions';
import { AskedRange } from './AskedRange';
import { Conversation, Draft } from './conversation/Conversation';
import classes from './Diagnosis.module.css';
import { EvidenceFrame } from './evidence/EvidenceFrame';
import { EvidenceList } from './evidence/EvidenceList';
import { Chart } from './findings/FindingChart';
import { Findings } from './findings/Findings';
import { Hypotheses } from './Hypotheses';
import { isActive, type Chain } from './live/apply-events';
import { useLiveChain } from './live/use-live-chain';
import { TroubleTime } from './local-times';
import { RecoveryNote } from './recovery/RecoveryNote';
import { Report, Runbook, SimilarCases } from './Report';
import { ShareForApproval } from './ShareForApproval';
import { Approvals, Steps } from './Steps';
import { useText } from './text';
import { Timeline } from './timeline/Timeline';
import { ReviewedVerdict } from './ReviewedVerdict';
import { WhyNot } from './why-not/WhyNot';

// The verdict does not wait for the library that lays the map out.
const ServiceMap = onDemand(
  () => import('./map/ServiceMap'),
  () => <section aria-busy />,
);

export default function DiagnosisPage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const { query, chain, draft, connected } = useLiveChain(id);
  useEffect(() => void Promise.allSettled([ServiceMap.preload(), Chart.preload()]), []);
  return (
    <Loaded query={query}>
      {({ task }) => (
        <TroubleTime value={Date.parse(task.analysis?.onset ?? task.to ?? task.createdAt)}>
          <Draft value={draft}>
            <Diagnosis chain={required(chain, 'the diagnosis')} connected={connected} />
          </Draft>
        </TroubleTime>
      )}
    </Loaded>
  );
}

const Diagnosis = memo(function Diagnosis({ chain, connected }: { chain: Chain; connected: boolean }): ReactNode {
  const t = useText();
  const { task, evidence } = chain;
  const active = isActive(task);
  const back = useWayBack();
  const whyNot = !active && task.analysis && <WhyNot task={task} />;
  return (
    <EvidenceFrame chain={chain}>
      <Page
        title={task.title}
        back={back}
        description={<Byline task={task} />}
        actions={<Actions task={task} evidence={evidence} />}
      >
        {!connected && <Alert color="yellow" p="xs" icon={<IconWifiOff size={18} />} title={t.reconnecting} />}
        <RecoveryNote task={task} recovery={task.recovery} />
        <AskedRange task={task} />
        <ReviewedVerdict chain={chain} />
        {task.correction?.entity && whyNot}
        {task.correction && (
          <Text size="sm" c="dimmed">
            {t.beforeCorrection}
          </Text>
        )}
        {chain.steps.some(({ status }) => status === 'awaiting_approval') && <ShareForApproval task={task} />}
        {active && <Approvals steps={chain.steps} />}
        {active && <Steps chain={chain} />}
        <div className={classes.pair}>
          {task.analysis?.edges.some(({ from, to }) => from !== to) && <ServiceMap task={task} />}
          <Timeline chain={chain} />
        </div>
        <Findings task={task} />
        {!task.correction?.entity && whyNot}
        <div className={classes.pair}>
          <Report report={task.report} />
          <div className={classes.column}>
            <Hypotheses task={task} />
            <Runbook report={task.report} />
            <SimilarCases cases={task.similarCases} />
          </div>
        </div>
        <Conversation chain={chain} />
        {!active && <Steps chain={chain} />}
        <EvidenceList evidence={evidence} />
      </Page>
    </EvidenceFrame>
  );
});

function Byline({ task }: { task: Diagnostic }): ReactNode {
  const t = useText();
  const { createdAt, verdictAt, incidentId } = task;
  return (
    <Group gap="4px 8px" mt={2}>
      <OutcomeBadge {...task} correctedCause={task.correction?.cause} />
      <SeverityBadge severity={task.severity} />
      {!task.shared && (
        <Badge color="gray" leftSection={<IconLock size={11} />}>
          {t.private}
        </Badge>
      )}
      <span className={classes.wideOnly}>
        {t.started} <Time value={createdAt} />
        {verdictAt &&
          task.status !== 'failed' &&
          ` · ${t.verdictIn(formatValue(Date.parse(verdictAt) - Date.parse(createdAt), 'milliseconds'))}`}
      </span>
      {incidentId && (
        <Anchor component={Link} href={`/incidents/${incidentId}`} underline="always">
          {t.incident}
        </Anchor>
      )}
    </Group>
  );
}
