import { InquestError } from '@inquest/contracts';
import { feishu } from './feishu';
import type { Kind } from './kind';
import { pagerduty } from './pagerduty';
import { slack } from './slack';
import { teams } from './teams';
import { webhook } from './webhook';

export const KINDS: Kind[] = [slack, feishu, teams, pagerduty, webhook];

export function kindOf(name: string): Kind {
  const kind = KINDS.find((each) => each.name === name);
  if (kind) return kind;
  throw new InquestError('INVALID_INPUT', `kind: must be one of ${KINDS.map((each) => each.name).join(', ')}`);
}
