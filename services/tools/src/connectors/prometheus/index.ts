import type { Connector } from '../../tool/connector';
import { browsingTools } from './browse';
import { checkConnection } from './check';
import { explainTool } from './page/explain';
import { type Settings, settings } from './settings';
import { closerTool, surveyTool } from './survey/tools';

export const prometheus: Connector<Settings> = {
  settings,
  tools: { explain_alert: explainTool, survey: surveyTool, inspect_services: closerTool, ...browsingTools },
  test: checkConnection,
  slowAfterMs: 5000,
  readsMuch: true,
  headers: ({ tenant, tenantHeader }) => (tenant ? { [tenantHeader]: tenant } : {}),
};
