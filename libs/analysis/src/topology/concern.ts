import type { AnyInput } from '../telemetry';
import type { Entities } from './entities';
import { type Party, partyIn } from './subject';
import { plainWords, shortName } from './words';

/** What an alert or a question is about. A cause must be tied to it. */
export interface Concern extends Party {
  /**
   * - `requests`: they are slow or fail, which trouble in any dependency may bring about;
   * - a pattern: a state, which only a signal whose words match can speak of;
   * - `state`: some other signal of a technology in the catalogue;
   * - `unknown`: anything else, such as a business figure;
   * - `anything`: there is no alert, and the question names nothing.
   */
  topic: 'requests' | RegExp | 'state' | 'unknown' | 'anything';
  /** Which of the two is wrong with requests, if it says. */
  complaint: 'latency' | 'errors' | null;
}

/** Slow or failing requests elsewhere do not fill a disk, age a certificate or use up a processor. */
const STATES = [
  /\b(disks?|diskio|fs|file ?systems?|inodes?|pvc|persistent ?volumes?|(volume|storage) (space|capacity|full|filling|stats)|(free|no|of|low) (storage )?space)\b|磁盘/,
  /\b(certs?|certificates?|x509|expir(y|es|ed|ing|ation))\b|证书|到期/,
  /\b(cpu|cpuutilization|load average)\b/,
  /\b(mem|memory|oom|heap|rss|working set)\b|内存/,
  /\bbackups?\b|备份/,
  /\b(clock|ntp|timex)\b|时钟/,
  /\b(quotas?|costs?|spend)\b|配额|费用/,
  /\btemperature\b|温度/,
];
const SLOW = /slow|latenc|duration|response ?time|慢|延迟/;
const FAILING = /error|fail|availab|5xx|错|失败/;
const UNHEALTHY =
  /\b(degrad\w+|down|outage|unhealthy|unreachable|unresponsive|time ?outs?|success|apdex|slo|sla|burn\w*|p9\d+|50\d|probe)\b|超时|不可用/;

const isOfRequests = (text: string): boolean => SLOW.test(text) || FAILING.test(text) || UNHEALTHY.test(text);
const stateIn = (text: string): RegExp | undefined => STATES.find((state) => state.test(text));

/** `alerting` is what the series behind the alert say, which outranks its words. */
export function concernOf(
  input: AnyInput,
  entities: Entities,
  alerting: { party?: Party } & Partial<Pick<Concern, 'topic' | 'complaint'>>,
): Concern {
  const { alert, query, telemetry } = input;
  const titles = [alert?.name ?? alert?.labels.alertname, alert?.summary ?? alert?.annotations.summary];
  const party = alerting.party ?? partyIn(input, [query, ...titles].join(' '), entities);
  // A service called `cert-store` or `failover` says nothing of what is wrong with it.
  const names = party.name ? [plainWords(party.name), shortName(party.name)] : [];
  const said = (text: string | null | undefined): string =>
    names.reduce((rest, name) => rest.replaceAll(` ${name} `, ' '), ` ${plainWords(text ?? '')} `).trim();

  const question = said(query);
  const ofAlert = titles.map(said);
  const expression = said(telemetry.flatMap(({ page }) => page?.terms.map((term) => term.expression) ?? []).join(' '));
  const topics = [
    // `BackupFailed` is about the backup, but "checkout is slow: is it the disk?" is about requests.
    ...[...ofAlert, expression].map((text) => stateIn(text) ?? (isOfRequests(text) && 'requests')),
    isOfRequests(question) ? 'requests' : stateIn(question),
  ] as const;
  const all = [...ofAlert, question].join(' ');
  const slow = SLOW.test(all);
  const failing = FAILING.test(all);
  const unsaid = alert && ofAlert.some(Boolean) ? 'unknown' : alert || party.name ? 'requests' : 'anything';
  const worded = topics.find(Boolean) || unsaid;
  return {
    ...party,
    topic: alerting.topic === 'state' && worded instanceof RegExp ? worded : (alerting.topic ?? worded),
    complaint: alerting.complaint ?? (slow === failing ? null : slow ? 'latency' : 'errors'),
  };
}
