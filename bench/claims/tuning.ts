// Model-written, without sight of the verifier. The verifier may be tuned on these.
import type { Half } from './wording';

export const TUNING: Half = {
  en: {
    templates: [
      ['shift', '{service} {measure} [rose|fell|did not rise] from {from} to {to} at {time}.'],
      [
        'shift',
        'Around {minute}, {service} saw its {measure} [climb|sink] to roughly {toRough}, compared with a baseline of about {fromRough}.',
      ],
      [
        'shift',
        'Since {since}, {service} has been running at {to} {measure}, [above|below|not above] its usual {from}.',
      ],
      ['shift', "{service}'s {measure} [grew|shrank|did not grow] about {factor}x, reaching {toOther}."],
      ['shift', '{measure} on {service} {multiplied} at {minute} UTC, ending [up|down] at {to}.'],
      ['shift', 'On pod {pod}, {service} {measure} [went up|went down|did not go up] to {to} (previously {from}).'],
      [
        'latency',
        '{service} [slowed down|sped up|did not slow down] at {minute}, with latency going from {from} to {toOther}.',
      ],
      ['percent', "{service}'s {measure} [gained|lost|did not gain] {points} percentage points at {minute}, to {to}."],
      [
        'call',
        'Calls from {caller} to {service} were affected at {time}: {measure} [rose|dropped|did not rise] from {from} to {to}.',
      ],
      ['call', 'On the {caller} → {service} edge, {measure} is [up|down|not up] from {fromRough} to {toRough}.'],
      [
        'span',
        'Traces show {operation} on {service} [taking longer|taking less time|taking no longer] from {time}: {to} on average, against {from}.',
      ],
      [
        'span',
        'In the traces, {service} [got slower|got faster|did not get slower] at about {minute} (~{fromRough} to ~{toRough}).',
      ],
      [
        'cutShort',
        '{hits} of {trials} traced requests on {service} [have ended early||have not ended early] since {since}.',
      ],
      ['log', '{service} [started logging|stopped logging|never logged] "{pattern}" at {time}.'],
      ['log', 'Since {since}, "{pattern}" [shows up in|is missing from|has not shown up in] the {service} logs.'],
      ['newLog', '{service} [has logged||has not logged] "{pattern}" in {hits} spans since {since}.'],
      ['change', '{service} [was deployed||was not deployed] at {time} UTC.'],
      ['change', 'The change history [shows a||shows no] release of {service} at about {minute} UTC.'],
      [
        'pair',
        '{service} {measure} [rose|fell|did not rise] to {to} at {minute}, while {measure2} on {service2} went from {from2} to {to2}.',
      ],
      [
        'changeAndShift',
        '{service2} was deployed at {time2}, and at {time} {service} {measure} [increased|decreased|did not increase] to {to}.',
      ],
    ],
    denials: [
      '{service} showed no change in {measure}.',
      'There is nothing unusual about {measure} on {service}.',
      '{service} was healthy, and its {measure} was unaffected.',
      '{measure} on {service} held steady around {minute}.',
    ],
    actions: [
      'We restarted {service}.',
      'I scaled {service} out to absorb the load.',
      'Traffic has since been shifted away from {service}.',
      'The on-call engineer reverted the change.',
      'The alert was silenced and the owning team paged.',
    ],
  },
  zh: {
    templates: [
      ['shift', '{service} 的{measure}在 {time} 从 {from} [上升到|下降到|并未上升到] {to}。'],
      ['shift', '{minute} 左右，{service} 的{measure}[涨到|跌到|没有涨到]约 {toRough}，而基线约为 {fromRough}。'],
      ['shift', '自 {since} 起，{service} 的{measure}为 {to}，[高于|低于|不高于]平时的 {from}。'],
      ['shift', '{service} 的{measure}[增至|降至|未增至]原来的约 {factor} 倍，达到 {toOther}。'],
      ['shift', '与 {from} 的基线相比，{service} 的{measure}在 {time} [提高了|降低了|并未提高] {changePercent}。'],
      ['shift', '{service} 的 Pod {pod} 上，{measure}[升高到|降低到|没有升高到] {to}（之前是 {from}）。'],
      ['latency', '{service} 在 {minute} [变慢|变快|没有变慢]，延迟从 {from} 变为 {toOther}。'],
      ['percent', '{service} 的{measure}在 {minute} [上涨|下跌|没有上涨] {points} 个百分点，至 {to}。'],
      ['call', '{caller} 调用 {service} 的{measure}在 {time} 从 {from} [升至|降至|未升至] {to}。'],
      ['call', '{caller} → {service} 这条链路上，{measure}由 {fromRough} 左右[抬升|下探|并未抬升]至 {toRough} 左右。'],
      [
        'span',
        '链路数据显示，{service} 的 {operation} 自 {time} 起耗时[增加|减少|没有增加]，平均 {to}，此前为 {from}。',
      ],
      ['span', '从调用链看，{service} 大约在{spoken}[开始变慢|开始变快|并没有变慢]（约 {fromRough} 到约 {toRough}）。'],
      ['cutShort', '自 {since} 起，{service} 的 {trials} 个 span 中有 {hits} 个[提前结束||没有提前结束]。'],
      ['log', '{service} 从 {time} 起[开始打印|不再打印|从未打印]“{pattern}”。'],
      ['log', '{since} 以后，{service} 的日志里[出现了|不再有|没有出现]「{pattern}」。'],
      ['newLog', '自 {since} 以来，{service} 在 {hits} 个 span 中[记录了||并未记录]“{pattern}”。'],
      ['change', '{service} 于 {time} UTC [进行了发布||没有进行发布]。'],
      ['change', '变更记录显示，{service} 在{spoken}左右[有一次||没有]部署。'],
      [
        'pair',
        '{service} 的{measure}在 {minute} [升至|降至|未升至] {to}，而 {service2} 的{measure2}从 {from2} 变为 {to2}。',
      ],
      ['changeAndShift', '{service2} 在 {time2} 发布；{time}，{service} 的{measure}[上升|下降|没有上升]到 {to}。'],
    ],
    denials: [
      '{service} 的{measure}没有变化。',
      '{service} 的{measure}未见异常。',
      '{service} 运行健康，{measure}未受影响。',
      '{minute} 前后 {service} 的{measure}保持平稳。',
    ],
    actions: [
      '我们已重启 {service}。',
      '已对 {service} 进行扩容。',
      '流量已从 {service} 切走。',
      '值班人员撤销了这次变更。',
      '告警已静默，并已通知负责团队。',
    ],
  },
};
