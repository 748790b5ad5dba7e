const words = (text: string): string[] => text.trim().split(/\s+/);

/**
 * These words say nothing about a subject. `not`, `no`, `down` and `out` are not among them, because they matter in an
 * alert.
 */
export const STOP_WORDS = new Set(
  words(`a about after all also am an and any are as at be because been before being but by can could did do does doing
    during each for from had has have having he her here his how i if in into is it its just last may me might must my of
    on one or other our over please s shall she should so some such t than that the their them then there these they
    this those to us very via was we were what when where which while who why will with within would you your`),
);

/** Chinese function words and the phrases that only turn a statement into a question. */
export const HAN_STOP_WORDS =
  words(`怎么办 怎么样 怎么 怎样 如何 为什么 什么 是不是 是否 应该 可以 需要 请问 一下 我们 这个 那个
  状态 处于 变成 特别 非常 比较 之间 突然 经常 好像 有点 里 各 个 着 还 又 一直 总是 老是 已经 出现 发生 排查 处理 解决 原因 问题 的 了 吗 呢 吧 啊 是 在 和 或 我 很 被 把 都 也 就 有`);

/** Each line's words mean the same in an alert, and are indexed as its first. */
export const SYNONYMS = `
  fail failure unsuccessful unable
  error err erroneous
  not no non cannot never isn aren doesn didn hasn haven wasn couldn won
  kubernetes kube k8s
  certificate cert
  configuration config conf configure
  database db
  postgres postgresql pg
  memory mem ram
  expire expiry expiration
  usage utilization utilisation
  synchronize synchronise sync synchronization synchronisation
  reconcile reconciliation
  replicate replication
  missing absent
  application app
  authentication auth authn
  filesystem fs
  latency lat
  request req
  connection conn connect
  maximum max`
  .trim()
  .split('\n')
  .map(words);

/** Words in so many alerts and runbooks that they count for little, even in a base too small to show it. */
export const COMMON_WORDS = words(`alert alerts firing fire triggered warning critical info severity runbook playbook
  check issue problem minute second hour day time more less too many much high low current value threshold detected
  cluster instance namespace service label contact support immediately see use get new now need only still possibly`);

/** Matches the words in a title that describe the page and not its subject. */
export const TITLE_FILLER =
  /\b(runbooks?|playbooks?|troubleshoot(ing)?|debug(ging)?|investigating|handling|dealing with|how to|guide|documentation|overview)\b|^alert( name)?\s*:|\s(service|alerts?)$|手册|指南|预案/gi;

/**
 * Any runbook may have these headings, so they name no subject. The first pattern is for those that describe the alert.
 */
export const DESCRIBING_HEADING =
  /^(meaning|summary|description|overview|symptoms?|background|context|about|reason|definition|what|alert (description|details|summary|meaning)|含义|概述|描述|说明|现象|症状|背景)(?![a-z])/i;
export const PART_HEADING =
  /^(impact|diagnos\w+|mitigations?|resolutions?|remediations?|troubleshoot\w*|investigat\w+|solutions?|(possible |common |root )?(causes?|solutions?|resolutions?)|fix(es)?|(next )?steps?( \d.*)?|how to .{0,20}|actions?|verification|validation|escalations?|references?|links?|see also|related.*|notes?|examples?|details?|severit(y|ies)|dashboards?|prerequisites?|影响|诊断|缓解|排查.*|处理.*|解决.*|原因|步骤|参考.*)[\s:：?]*$/i;
