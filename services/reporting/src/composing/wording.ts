import { KIND_NAMES } from '@inquest/analysis/fault-names';
import type { Language, SectionKind, SimilarCase } from '@inquest/contracts';

const en = {
  titles: {
    gaps: 'Gaps',
    summary: 'Summary',
    reply: 'Reply',
    verdict: 'Verdict',
    timeline: 'Timeline',
    evidence: 'Evidence',
    ruled_out: 'Ruled out',
    runbook: 'Runbook',
    similar: 'Similar past incidents',
    actions: 'Done with approval',
    unchecked: 'Could not be checked',
    unverified: 'Unverified claims',
    next_steps: 'Next',
  } satisfies Record<SectionKind, string>,
  sources: 'Sources',
  gapLabel: 'Gap:',
  nextLabel: 'Next:',
  space: ' ',
  kinds: KIND_NAMES.en,
  caseStates: {
    confirmed: 'confirmed',
    corrected: 'corrected by a person',
    unconfirmed: 'unconfirmed',
    inconclusive: 'inconclusive',
  } satisfies Record<SimilarCase['state'], string>,
  signals: { metrics: 'metrics', spans: 'traces', logs: 'logs' },

  inconclusiveHeadline: 'Not enough evidence to name a cause',
  failedHeadline: {
    no_source: 'No data source is connected',
    no_answer: 'No data source answered',
    broken: 'The diagnosis could not finish',
  },
  failure: {
    no_source: () => 'The diagnosis failed: no data source is connected that it may read, so nothing was checked.',
    no_answer: () => 'The diagnosis failed: no data source answered, so nothing was checked.',
    broken: (message: string) => `The diagnosis could not finish: ${message}`,
  },
  retrievalFailed: (error: string) => `The runbook search failed: ${error}`,
  discoveryFailed: (error: string) => `Tool discovery failed: ${error}`,
  callFailed: (what: string, error: string) => `${what} failed: ${error}`,
  callEmpty: (what: string, note: string) => `${what} returned nothing, which does not prove health: ${note}`,

  noRule: (note: string) => `The alert's own rule was not examined. ${note}`,

  alert: (title: string) => `Alert: ${title}.`,
  alertFired: (title: string, since: string | null) =>
    since ? `${title} fired at ${since}.` : `${title} fired; the time was not obtained.`,
  relatedAlerts: (count: number) =>
    `${count} more ${count === 1 ? 'alert belongs' : 'alerts belong'} to this incident.`,
  asked: (query: string) => `Question: ${query}`,
  window: (from: string, to: string) => `Data was read from ${from} to ${to}.`,
  confidence: (level: string) => `The verdict has ${level}.`,

  modelCause: (kind: string, name: string) => `The model names the ${kind} ${name} as the likely cause.`,
  engineUndecided: 'The analysis alone could not confirm a cause.',
  byModel: (headline: string) => `${headline} (named by the model)`,
  disputed: (headline: string, name: string) => `${headline} (the model names ${name})`,
  modelDiffers: (kind: string, name: string) => `The model disagrees, and names the ${kind} ${name}.`,
  objection: (reason: string) => `Against that: ${reason}`,
  modelUndecided: 'The model disagrees: it found the evidence not enough to name a cause.',
  unverified: 'Unverified:',
  suggested: 'Suggested by the model:',
  shortfall: {
    failed: (message: string) => `The model's part is missing or incomplete. ${message}`,
    budget: () =>
      "This month's model budget is spent, or has less left than a call sets aside, so the work went on without the model.",
    nonsense: () => "The model's answer held nothing that could be checked, so it was left out.",
    limit: (what: string) => `The model reached its limit on ${what}, so its part may be incomplete.`,
  },

  onset: 'The trouble began.',
  alertBegan: 'The alert fired.',
  change: (service: string, kind: string, description: string) => `${service}, ${kind}: ${description}`,

  runbook: (name: string) => `The plan followed the runbook ${name}.`,
  causeRunbook: (name: string) => `A search by the cause found the runbook ${name}.`,
  readCauseRunbook: (name: string) => `Read the runbook ${name}, which matches this cause.`,
  noRunbook: 'No runbook matched, so the plan was the generic one.',
  runbookUnknown: 'Whether a runbook fits is not known, because the search failed. The plan was the generic one.',
  check: {
    ok: (result: string) => `Ran this check. It gave: ${result}`,
    empty: () => 'Ran this check, and it returned nothing.',
    failed: (error: string) => `Tried this check, and it failed: ${error}`,
  },
  checkShowed: (summary: string) => `Ran this check. ${summary}`,
  checkLeft: 'Not run; left for a person.',
  similar: (title: string, state: string, times: number, last: string) =>
    `${title} (${state}; ${times === 1 ? 'once' : `${times} times`}, last at ${last}).`,
  pastCause: (cause: string) => `Cause then: ${cause}`,
  pastFix: (fix: string) => `What fixed it: ${fix}`,
  done: (what: string, approver: string) => `Done, approved by ${approver}: ${what}.`,
  attempted: (what: string, approver: string, error: string) =>
    `Approved by ${approver}, but not known to be done: ${what}. ${error}`,
  noSignal: (names: string[]) => `The analysis had no ${names.join(' or ')} to go on.`,

  connect: 'Connect Prometheus or another data source, then run this diagnosis again.',
  fixSources: 'Test the connections that failed, then run this diagnosis again.',
  runAgain: 'Run this diagnosis again.',
  widenSnapshot: 'Upload a snapshot that covers more time before and after the alert, or that has logs and traces too.',
  followRunbook: (name: string) => `Work through the checks of ${name} that were left for a person.`,
};

const CHANGE_KINDS_ZH = new Map(
  Object.entries({ restart: '重启', version: '版本变更', setting: '配置变更', deploy: '部署' }),
);

const zh: typeof en = {
  titles: {
    gaps: '数据缺口',
    summary: '摘要',
    reply: '回复',
    verdict: '结论',
    timeline: '时间线',
    evidence: '证据',
    ruled_out: '已排除',
    runbook: '运行手册',
    similar: '相似的历史事件',
    actions: '经批准执行的操作',
    unchecked: '未能检查',
    unverified: '未通过核验的陈述',
    next_steps: '下一步',
  },
  sources: '来源',
  gapLabel: '数据缺口：',
  nextLabel: '下一步：',
  space: '',
  kinds: KIND_NAMES.zh,
  caseStates: { confirmed: '已确认', corrected: '已人工更正', unconfirmed: '未确认', inconclusive: '无定论' },
  signals: { metrics: '指标', spans: '链路', logs: '日志' },

  inconclusiveHeadline: '证据不足，无法确定原因',
  failedHeadline: { no_source: '尚未连接数据源', no_answer: '没有数据源响应', broken: '诊断未能完成' },
  failure: {
    no_source: () => '诊断失败：没有可供读取的数据源，因此未做任何检查。',
    no_answer: () => '诊断失败：没有数据源响应，因此未做任何检查。',
    broken: (message) => `诊断未能完成：${message}`,
  },
  retrievalFailed: (error) => `运行手册检索失败：${error}`,
  discoveryFailed: (error) => `工具发现失败：${error}`,
  callFailed: (what, error) => `${what} 失败：${error}`,
  callEmpty: (what, note) => `${what} 没有返回数据，这不能证明一切正常：${note}`,

  noRule: (note) => `未能分析告警自身的规则。${note}`,

  alert: (title) => `告警：${title}。`,
  alertFired: (title, since) => (since ? `${title} 于 ${since} 触发。` : `${title} 已触发，未获取到触发时间。`),
  relatedAlerts: (count) => `此事件另有 ${count} 条告警。`,
  asked: (query) => `问题：${query}`,
  window: (from, to) => `读取的数据范围为 ${from} 至 ${to}。`,
  confidence: (level) => `此结论的${level}。`,

  modelCause: (kind, name) => `模型认为可能的原因是${kind} ${name}。`,
  engineUndecided: '仅凭分析无法确认原因。',
  byModel: (headline) => `${headline}（由模型指出）`,
  disputed: (headline, name) => `${headline}（模型指向 ${name}）`,
  modelDiffers: (kind, name) => `模型的结论不同，它指向${kind} ${name}。`,
  objection: (reason) => `相反的依据：${reason}`,
  modelUndecided: '模型的结论不同：它认为证据不足以确定原因。',
  unverified: '未通过核验：',
  suggested: '模型的建议：',
  shortfall: {
    failed: (message) => `模型的部分缺失或不完整。${message}`,
    budget: () => '本月的模型预算已用完，或余量不足以为一次调用预留，因此在没有模型的情况下继续。',
    nonsense: () => '模型的回答中没有可核验的内容，已略去。',
    limit: (what) => `模型达到了限额（${what}），它的部分可能不完整。`,
  },

  onset: '异常开始。',
  alertBegan: '告警触发。',
  change: (service, kind, description) => `${service}，${CHANGE_KINDS_ZH.get(kind) ?? kind}：${description}`,

  runbook: (name) => `本次计划参照了运行手册 ${name}。`,
  causeRunbook: (name) => `按根因检索，找到了运行手册 ${name}。`,
  readCauseRunbook: (name) => `阅读与该根因匹配的运行手册 ${name}。`,
  noRunbook: '没有匹配的运行手册，因此使用了通用计划。',
  runbookUnknown: '检索失败，无法得知是否有合适的运行手册。本次使用了通用计划。',
  check: {
    ok: (result) => `已执行此项检查：${result}`,
    empty: () => '已执行此项检查，没有返回数据。',
    failed: (error) => `尝试执行此项检查，但失败了：${error}`,
  },
  checkShowed: (summary) => `已执行此项检查。${summary}`,
  checkLeft: '未执行，留待人工处理。',
  similar: (title, state, times, last) => `${title}（${state}；共 ${times} 次，最近一次在 ${last}）。`,
  pastCause: (cause) => `当时的原因：${cause}`,
  pastFix: (fix) => `当时的解决办法：${fix}`,
  done: (what, approver) => `已执行，由 ${approver} 批准：${what}。`,
  attempted: (what, approver, error) => `${approver} 已批准，但无法确认已执行：${what}。${error}`,
  noSignal: (names) => `没有可供分析的${names.join('或')}。`,

  connect: '连接 Prometheus 或其他数据源，然后重新诊断。',
  fixSources: '测试失败的连接，然后重新诊断。',
  runAgain: '重新诊断。',
  widenSnapshot: '上传覆盖告警前后更长时间的快照，或同时包含日志和链路的快照。',
  followRunbook: (name) => `完成 ${name} 中留待人工处理的检查。`,
};

export type Wording = typeof en;
export const WORDING: Record<Language, Wording> = { en, zh };
