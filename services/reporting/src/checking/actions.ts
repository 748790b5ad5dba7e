import type { CaseFile } from './case-file';
import { takesStance } from './stance';

/**
 * Each pair has the words with which a claim reports an action, and the words that show it in a tool's name or the
 * evidence.
 */
const ACTIONS: [done: RegExp, shown: RegExp][] = [
  [
    /\b(?:restarted|rebooted|bounced|recycled)\b|重启(?:了|过|后|完)|已(?:经|被|将.{0,30})?重启/i,
    /restart|reboot|重启/i,
  ],
  [
    /\b(?:rolled (?:\S+ ){0,3}back|reverted|rollback (?:was|has been|is) \w+ed)\b|回滚(?:了|到|至|后|完)|已(?:经|被|将.{0,30})?(?:回滚|回退)/i,
    /roll(?:ed)?[ _-]?back|revert|undo|回滚/i,
  ],
  [
    /\bscaled\b|\badded (?:\S+ ){0,2}replicas\b|[扩缩]容(?:了|到|至|后|完)|已(?:经|被|[将对].{0,30})?[扩缩]容/i,
    /scale|replicas|扩容|缩容/i,
  ],
  [
    /\b(?:killed|deleted|terminated|evicted|drained|cordoned|flushed|purged|cleared)\b|(?:删除|清理|清空|驱逐|终止)了|已(?:经|被|将.{0,30})?(?:删除|清理|清空|驱逐|终止)/i,
    /kill|delet|terminat|evict|drain|cordon|flush|purge|clear/i,
  ],
  [
    /\b(?:fixed|patched|mitigated|remediated|hotfixed|redeployed|failed over|rerouted|disabled|renewed|rotated)\b|(?:修复|切换|禁用|关闭|续期|重新部署)了|已(?:经|被|将.{0,30})?(?:修复|切换|禁用|关闭|续期|重新部署)/i,
    /fix|patch|mitigat|redeploy|failover|rerout|disabl|renew|rotat/i,
  ],
  [/\b(?:paged|notified|escalated)\b|(?:通知|上报)了|已(?:经)?(?:通知|上报)/i, /\bpage|notif|escalat/i],
];
/** Matches any other action that the agent says it took, apart from looking at data. */
const OWN_ACTION =
  /\b(?:I|we|Inquest)(?:['’]ve| have| has| had| then| also| already| just)* (?!(?:look|check|observ|quer|search|notic|review|examin|inspect|analy[sz]|compar|confirm|detect|identif|measur|record|trac|count|rul|receiv|retriev|logg|captur|ne|suspect|believ|conclud)\w*)(?:\w+ed|set|put|took|sent|made|cut|shut)\b|我们?(?:已经?|刚刚?)(?!检查|查|看|分析|确认|观察|发现|定位)\p{Script=Han}{2}/iu;

/** These verbs describe what telemetry shows. Any other verb in the past tense reports an action. */
const OBSERVED =
  /^(?:observ|record|logg|report|show|detect|measur|affect|impact|degrad|deteriorat|worsen|fail|start|end|stopp|return|fir|trigger|caus|experienc|suffer|occurr|happen|continu|follow|preced|coincid|correlat|propagat|reach|remain|stay|emitt|print|rais|produc|call|receiv|serv|handl|process|compar|relat|associat|link|base|indicat|suggest|confirm|not|identifi|originat|exhibit|appear|crash|tim|refus|reject|exhaust|saturat|overload|deploy|releas|introduc|chang|peak|averag|need|us|expect|sustain|mark|pronounc|isolat|concentrat|unexpect|sp|succe|exce|proce|ind|r)e?d$/i;
const OBSERVED_ZH =
  /出现|发生|记录|打印|输出|触发|受到|显示|表明|影响|发布|部署|上线|导致|造成|引起|引发|传导|波及|超[过出]|偏离|恶化|劣化|失败|返回|结束|观[察测]|检测|发现|异常|抛出|耗尽|拒绝|达到/;

const stemOf = (verb: string): string => verb.toLowerCase().replace(/e?d$/, '').slice(0, 6);

/**
 * Finds the actions that a clause reports and `shown` does not mention. It is for clauses with no figure or time to
 * check.
 */
export function unshownActions(clause: string, shown: string): string[] {
  const known = shown.toLowerCase();
  const verbs =
    takesStance(clause) && !/\b(?:been|was|were) /.test(clause)
      ? []
      : (clause.match(
          /\b[a-z]{2,}ed\b|(?<=\b(?:been|was|were) )(?:taken|sent|made|put|set|cut|shut|brought|undone|rebuilt|given)\b/gi,
        ) ?? []);
  const english = verbs.filter((verb) => !OBSERVED.test(verb) && !takesStance(verb) && !known.includes(stemOf(verb)));
  const chinese =
    /[已了被]/.test(clause) &&
    !takesStance(clause) &&
    !OBSERVED_ZH.test(clause) &&
    !ACTIONS.some(([, sign]) => sign.test(clause) && sign.test(shown));
  return chinese ? [clause.replace(/[§，。；]/g, '')] : english;
}

export const approvedCalls = ({ actions }: CaseFile): string =>
  actions.map(({ tool, arguments: args }) => `${tool} ${JSON.stringify(args)}`).join('\n');

/** Finds the actions that a claim reports, and that neither an approved call nor the cited evidence shows. */
export function inventedActions(text: string, source: string, file: CaseFile): string[] {
  const approved = approvedCalls(file);
  const own = OWN_ACTION.exec(text)?.[0];
  // Evidence can show that something happened. Only an approved call shows that the agent did it.
  const invented = ACTIONS.flatMap(([done, shown]) =>
    shown.test(own ? approved : `${approved}\n${source}`) ? [] : (done.exec(text)?.[0] ?? []),
  );
  if (!own) return invented;
  // An approved restart does not vouch for "I updated the firewall".
  const vouched =
    ACTIONS.some(([done]) => done.test(text)) ||
    approved.toLowerCase().includes(stemOf(own.slice(own.lastIndexOf(' ') + 1)));
  return approved && vouched ? invented : [own];
}
