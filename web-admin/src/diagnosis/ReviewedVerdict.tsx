import type { ReactNode } from 'react';
import { ThumbsDown } from '../feedback/ThumbsDown';
import { QuickReview } from '../knowledge/CaseReview';
import type { Chain } from './live/apply-events';
import { CorrectedVerdict } from './verdict/CorrectedVerdict';
import { Verdict } from './verdict/Verdict';

/** The verdict, or a person's correction of it, with the buttons to review it. `children` go before those. */
export function ReviewedVerdict({ chain, children }: { chain: Chain; children?: ReactNode }): ReactNode {
  const { task } = chain;
  const footer = (
    <>
      {children}
      {task.status === 'succeeded' && <QuickReview task={task} />}
      {task.report && <ThumbsDown diagnosticId={task.id} messageId={task.report.messageId} />}
    </>
  );
  if (!task.correction) return <Verdict chain={chain}>{footer}</Verdict>;
  return (
    <CorrectedVerdict chain={chain} correction={task.correction}>
      {footer}
    </CorrectedVerdict>
  );
}
