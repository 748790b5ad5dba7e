import { formatValue } from '@inquest/analysis/units';
import type { Diagnostic } from '@inquest/contracts';
import { Alert, Anchor, Badge, Group } from '@mantine/core';
import { IconLock, IconWifiOff } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link, useParams } from 'wouter';
import { Loaded, OutcomeBadge, Page, SeverityBadge, Time } from '../ui';
import { Actions } from './Actions';
import classes from './Diagnosis.module.css';
import { EvidenceFrame } from './evidence/EvidenceFrame';
import { EvidenceList } from './evidence/EvidenceList';
import { Findings } from './findings/Findings';
import { Hypotheses } from './Hypotheses';
import { isActive, type Chain } from './live/apply-events';
import { useLiveChain } from './live/use-live-chain';
import { ServiceMap } from './map/ServiceMap';
import { Report, Runbook, SimilarCases } from './Report';
import { Steps } from './Steps';
import { useText } from './text';
import { Timeline } from './timeline/Timeline';
import { Verdict } from './verdict/Verdict';

export default function DiagnosisPage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const { query, chain, connected } = useLiveChain(id);
  return <Loaded query={query}>{() => <Diagnosis chain={chain!} connected={connected} />}</Loaded>;
}

function Diagnosis({ chain, connected }: { chain: Chain; connected: boolean }): ReactNode {
  const t = useText();
  const { task, steps, evidence } = chain;
  const active = isActive(task);
  return (
    <EvidenceFrame chain={chain}>
      <Page title={task.title} description={<Byline task={task} />} actions={<Actions task={task} />}>
        {!connected && <Alert color="yellow" p="xs" icon={<IconWifiOff size={18} />} title={t.reconnecting} />}
        <Verdict chain={chain} />
        {active && <Steps steps={steps} evidence={evidence} />}
        <div className={classes.pair}>
          <ServiceMap task={task} />
          <Timeline task={task} />
        </div>
        <Findings task={task} />
        <div className={classes.pair}>
          <Report report={task.report} />
          <div className={classes.column}>
            <Hypotheses task={task} />
            <Runbook report={task.report} />
            <SimilarCases cases={task.similarCases} />
          </div>
        </div>
        {!active && <Steps steps={steps} evidence={evidence} />}
        <EvidenceList evidence={evidence} />
      </Page>
    </EvidenceFrame>
  );
}

function Byline({ task }: { task: Diagnostic }): ReactNode {
  const t = useText();
  const { createdAt, verdictAt, incidentId } = task;
  return (
    <Group gap="4px 8px" mt={2}>
      <OutcomeBadge {...task} />
      <SeverityBadge severity={task.severity} />
      {!task.shared && (
        <Badge color="gray" leftSection={<IconLock size={11} />}>
          {t.private}
        </Badge>
      )}
      <span className={classes.wideOnly}>
        {t.started} <Time value={createdAt} />
        {verdictAt && ` · ${t.verdictIn(formatValue(Date.parse(verdictAt) - Date.parse(createdAt), 'milliseconds'))}`}
      </span>
      {incidentId && (
        <Anchor component={Link} href={`/incidents/${incidentId}`} underline="always">
          {t.incident}
        </Anchor>
      )}
    </Group>
  );
}
