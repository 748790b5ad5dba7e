import type { Finding } from '@inquest/contracts';
import { blank, wordsOf, type Exhibit, type Problem } from './case-file';

type Direction = NonNullable<Finding['direction']>;

const DIRECTIONS: Record<Direction | 'better', RegExp> = {
  gone: /\b(?:disappear\w*|vanish\w*|no longer|ceas(?:ed?|es)|missing|absent|gone|went (?:away|silent|quiet)|stop(?:s|ped)(?! short| at| after| right))\b|消失|不再|停止/gi,
  up: /\b(?:ris(?:e|es|en|ing)|rose|increas\w+|climb\w*|jump\w*|leap\w*|spik\w+|surg\w+|gr[eo]w\w*|soar\w*|balloon\w*|skyrocket\w*|swell\w*|gain(?:s|ed|ing)?|escalat(?:es|ing)|inflat\w+|lengthen\w*|stretch\w*|expand\w*|elevated|rais\w+|uptick|upwards?|higher|high|greater|larger|longer|more time|slow(?:er|ed|s|ing)?(?: ?down)?|(?<!(?:show|turn|pick|pop|crop|speed|back|end)(?:s|p?ed|ing)? |ma[kd]es? |sped )up(?!stream)|doubled|tripled|quadrupled|above|exceed\w*)\b|上?[升涨增飙抬扬](?!级)|上[行探冲]|提高|[走偏变过较更推拉冲]高|[变放拖偏更]慢|[变拉延更]长|[变扩放更]大|[变更]多|高[于出]|翻/gi,
  down: /\b(?:f[ae]ll(?:s|en|ing)?|drop(?:s|ped|ping)?|decreas\w+|declin\w+|dip(?:s|ped)?|plung\w+|plummet\w*|tumbl\w+|slump\w*|sag(?:s|ged)?|div(?:es|ed)|s[aiu]nk(?:s|ing)?|shr[aiu]nk\w*|sli(?:d|des?|pped)|collaps\w+|dwindl\w+|shorten\w*|lost(?= #)|downwards?|lower\w*|low|smaller|shorter|less time|faster|quicker|(?:sped|speed(?:s|ing)?) up|reduc\w+|halved|below|(?<!is |are |was |were |break |broke |shut |further )down(?!stream)|down(?= (?:from|to|by|#)))\b|下?[降跌](?!级)|减(?!慢)|下[滑探行挫]|[回滑]落|[走偏变过较更拉]低|[变加更]快|[变缩更]短|[变缩更]小|[变更]少|低于|掉[到至了]|缩水/gi,
  new: /\b(?:new(?:ly)?(?! pods?| version| release| replica| deploy)|appear(?:s|ed|ing)?(?! to)|first (?:seen|time|logged)|emerg\w+|(?:start|beg[aiu]n)\w* (?:to )?(?:log|emit|print|throw|report)\w*|show(?:s|ed|ing) up)\b|新(?:出现|的?错误|的?日志)|首次|开始(?:出现|打印|输出|记录|报)|出现了(?= ?[§“])/gi,
  better: /\b(?:improv\w+|recover\w+|better|eased|subsided|resolved)\b|恢复|改善|好转|缓解/gi,
};
/** A comparison with a figure is about that figure, and says nothing of direction. */
const COMPARISON = /\b(?:above|below|up to|as (?:high|low) as)(?= (?:about )?#)|[高低]于(?= ?约? ?#)/gi;
/** A series that ends within this share of where it began has not moved. */
const LEAST_TREND = 0.1;
const COMPATIBLE: Record<Direction, string[]> = {
  up: ['up', 'new'],
  down: ['down', 'gone'],
  new: ['new', 'up'],
  gone: ['gone', 'down'],
};

const NEGATOR =
  /\b(?:not(?! (?:only|just))|no(?! longer| further)|never|none|neither|nor|nothing|without|cannot)\b|n['’]t\b|没有?|未(?!来)|并?不(?![再仅但到足过久断同]|[可正稳]|少于)|并非|无(?![法论])/gi;
const CALM =
  /\b(?:(?:stay|remain|held|hold|kept|keep)\w*(?: \w+)? (?:flat|steady|stable|normal|constant|level|the same|low|within|near|at|around)|(?:is|was|are|were|look\w*|seem\w*|back to) (?:\w+ly )?(?:normal|fine|flat|steady|stable)|unchanged|unaffected|(?<!un)healthy|as usual|within (?:its |the )?normal)\b|(?:保持|维持|一直|始终|一切|均|仍然?|依然|运行|表现|基本)(?:正常|稳定|平稳|不变|在)|持平|平稳|(?<!不)健康|正常(?=$|[。，；]|范围内)/gi;
/** A finding of a new log line says "It had never been logged before", so a denial about the past is allowed. */
const EARLIER =
  /\b(?:before(?:hand)?|previous\w*|earlier|prior|until|baseline|normally|used to|formerly|unseen)\b|此前|之前|以前|先前|过去|原[本先来]|平时|基线|正常时/i;

const TROUBLE =
  /chang|unusual|abnormal|anomal|issue|problem|affect|impact|deviat|wrong|异常|变化|改变|问题|影响|波动|偏离/i;
const GOING_ON = /further|continu|proceed|past|beyond|继续|后续|往下/i;

const found = (pattern: RegExp, text: string): RegExpExecArray[] => [...text.matchAll(pattern)];

function directionsIn(text: string): { direction: string; text: string; at: number }[] {
  let rest = blank(text, COMPARISON);
  return Object.entries(DIRECTIONS).flatMap(([direction, pattern]) => {
    const matches = found(pattern, rest).map((match) => ({ direction, text: match[0], at: match.index }));
    rest = blank(rest, pattern);
    return matches;
  });
}

export const takesStance = (text: string): boolean => directionsIn(text).length > 0;

/** A range query's result lists each series from oldest to newest. */
function trendsIn(excerpt: string): Direction[] {
  return found(/oldest to newest: (\S+) (?:\S+ )*(\S+)$/gm, excerpt).flatMap((match) => {
    const [first, last] = match.slice(1).map((value) => Number(value.replaceAll(',', ''))) as [number, number];
    return Math.abs(last - first) > Math.abs(first) * LEAST_TREND ? [last > first ? 'up' : 'down'] : [];
  });
}

/** A finding has one direction. Other evidence has those that its words or its series give. */
function directionsOf(exhibit: Exhibit): string[] {
  const own = directionsIn(exhibit.finding?.text.en ?? wordsOf(exhibit)).map(({ direction }) => direction);
  const { direction, normal, now, kind } = exhibit.finding ?? {};
  const shift =
    direction ??
    (normal !== undefined && now !== undefined
      ? now > normal
        ? 'up'
        : 'down'
      : kind === 'change'
        ? 'new'
        : undefined);
  return shift ? COMPATIBLE[shift] : [...own, ...trendsIn(exhibit.excerpt)];
}

/** Checks that a clause gives the same direction of change as its evidence, and does not deny the evidence. */
export function stanceProblems(clause: string, exhibits: Exhibit[]): Problem[] {
  const allowed = new Set(exhibits.flatMap(directionsOf));
  const own = exhibits.map((exhibit) => exhibit.finding?.text.en ?? wordsOf(exhibit)).join('\n');
  const directions = directionsIn(clause);
  const stopsShort = /no further/.test(own);
  const wrong = directions.filter(({ direction }) => !allowed.has(direction) && !(direction === 'gone' && stopsShort));
  const some = (test: (finding: Finding) => boolean): boolean =>
    exhibits.some(({ finding }) => finding && test(finding));
  const denies = ({ index }: RegExpExecArray): boolean => {
    const scope = clause.slice(index, index + (/\p{Script=Han}/u.test(clause) ? 8 : 24));
    const governed = directionsIn(scope)[0]?.direction;
    if (
      EARLIER.test(clause) &&
      some(({ direction, normal }) => direction === 'new' || normal === 0) &&
      governed !== 'up'
    )
      return false;
    if (TROUBLE.test(scope) || (governed && allowed.has(governed))) return true;
    if (some(({ direction, now }) => direction === 'gone' || now === 0) || (stopsShort && GOING_ON.test(scope)))
      return false;
    // Only a state or a result can itself say that something is not so.
    return some(({ kind }) => kind !== 'state' && kind !== 'alert') || !found(NEGATOR, own).length;
  };
  const flat = own.includes('oldest to newest') && !allowed.size;
  const calm = found(CALM, clause).length > 0 && !EARLIER.test(clause) && !found(CALM, own).length;
  if (flat && (calm || found(NEGATOR, clause).length > 0)) return [];
  const negated = calm || found(NEGATOR, clause).some(denies);
  return negated ? [{ fault: 'negation' }] : wrong.map(({ text }) => ({ fault: 'direction', what: text }));
}

const SAYS_NOTHING_CAME =
  /\b(?:return\w*|found|find|match\w*|gave|yield\w*|record\w*|came back|obtain\w*|empty|no (?:data|results?))\b|返回|找到|匹配|记录|查到|获取|为空|结果|数据/i;
const CONCLUDES = /\b(?:so|therefore|thus|hence|means?|prov\w+|confirm\w*|rul\w+ out)\b|因此|所以|说明|表明|证明|排除/i;

/** An empty result supports only the claim that nothing came back. */
export function overreadsEmptiness(text: string): boolean {
  return !SAYS_NOTHING_CAME.test(text) || CONCLUDES.test(text) || found(CALM, text).length > 0 || takesStance(text);
}
