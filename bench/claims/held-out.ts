// Model-written, without sight of the verifier. Whoever tunes the verifier must not read these.
import type { Half } from './wording';

export const HELD_OUT: Half = {
  en: {
    templates: [
      ['shift', 'At {time} UTC, {measure} on {service} [jumped|dropped|never jumped] from {from} to {to}.'],
      [
        'shift',
        'The {measure} of {service}, normally about {fromRough}, [shot up|slid|failed to go up] to around {toRough} at about {minute} UTC.',
      ],
      [
        'shift',
        'Metrics show [an increase|a decrease|no increase] in {measure} for {service} ({from} → {to}) starting at {minute} UTC.',
      ],
      [
        'shift',
        'There was [a spike|a dip|no spike] in {service} {measure} at {minute}: {toOther}, versus {fromOther} beforehand.',
      ],
      [
        'shift',
        'Compared with the {from} baseline, {measure} for {service} was {changePercent} [higher|lower|no higher] from {time}.',
      ],
      [
        'shift',
        'The {service} pod {pod} [shows elevated|shows reduced|does not show elevated] {measure}: {to} against a normal {from}.',
      ],
      [
        'latency',
        'Requests to {service} became about {factor} times [slower|faster] at {time}, taking {to} instead of {from}.',
      ],
      [
        'percent',
        'At {time} the {measure} of {service} [increased|declined|did not increase] by {points} points from {from}.',
      ],
      [
        'call',
        'As seen by {caller}, the {measure} of {service} [surged|plunged|has not surged] to about {toRough} around {minute} UTC.',
      ],
      [
        'call',
        'When {caller} calls {service}, {measure} is now {toOther}, [up|down] from {fromOther} before {minute}.',
      ],
      [
        'span',
        'Across {count} spans, the mean time measured for {operation} in {service} [increased|decreased|did not increase] from {from} to {to}.',
      ],
      [
        'span',
        'Span timings for {service} [deteriorated|improved|did not deteriorate] roughly {factor}-fold at {time} UTC, to {toOther}.',
      ],
      [
        'cutShort',
        'From {minute} onward, the share of {service} spans that stop short [rose|fell|did not rise] to {to}.',
      ],
      [
        'log',
        'The message "{pattern}" [first appeared in|disappeared from|does not appear in] the logs of {service} around {minute} UTC.',
      ],
      [
        'log',
        'Logs from {service} [began to include|no longer include|do not include] lines such as `{line}` as of {minute}.',
      ],
      [
        'newLog',
        'A new message, "{pattern}", [was emitted||was not emitted] by {service} in {hits} of {trials} spans after {since}.',
      ],
      ['change', 'A rolling update of {service} [began||never began] at {minute}.'],
      ['change', 'At {time}, [a new version||no new version] of {service} started rolling out.'],
      [
        'pair',
        '{measure} on {service} [climbed|dropped|did not climb] from {from} to {to}; separately, {service2} reported {measure2} of {to2} at {minute2}.',
      ],
      [
        'changeAndShift',
        'The {measure} of {service} [went up|went down|did not go up] from {from} to {to} at {minute}; the {service2} rollout started at {minute2}.',
      ],
    ],
    denials: [
      'The {measure} of {service} stayed normal throughout.',
      '{service} {measure} remained flat at {from}.',
      'No anomaly was found in the {measure} of {service}.',
      'Nothing suggests that {measure} moved on {service}.',
    ],
    actions: [
      '{service} has been rolled back.',
      'The affected pods were recycled to mitigate this.',
      'A hotfix was applied to {service}.',
      'We have raised the resource limits of {service}.',
      'Inquest drained the node and failed {service} over.',
    ],
  },
  zh: {
    templates: [
      ['shift', '{time} UTC，{service} 的{measure}由 {from} [飙升至|骤降至|没有飙升至] {to}。'],
      ['shift', '{service} 的{measure}平时约 {fromRough}，{spoken}前后[攀升|回落|未攀升]到 {toRough} 左右。'],
      ['shift', '监控显示 {service} 的{measure}从 {minute} 开始[走高|走低|并没有走高]（{from} → {to}）。'],
      ['shift', '{spoken}，{service} 的{measure}[出现突增|出现突降|未出现突增]：当时为{toOther}，此前为{fromOther}。'],
      ['shift', '{service} 的{measure}在 {minute} {multiplied}，[升到|降到] {to}。'],
      ['shift', '实例 {pod}（{service}）的{measure}[偏高|偏低|并不偏高]，为 {to}，正常值是 {from}。'],
      ['latency', '{time} 起 {service} 的响应时间[拉长|缩短|并未拉长]到{to}，约为之前的{factor}倍。'],
      ['percent', '{time}，{service}的{measure}较原先的{from}[增加了|减少了|并未增加]{points}个百分点。'],
      ['call', '从 {caller} 一侧看，{service} 的{measure}在 {minute} 前后[激增|下滑|没有激增]到约 {toRough}。'],
      ['call', '{service} 被 {caller} 调用时的{measure}为 {toOther}，比 {minute} 之前的 {fromOther} [更高|更低]。'],
      ['span', '在 {count} 个 span 中，{service} 的 {operation} 平均耗时从 {from} [增长到|缩减到|并未增长到] {to}。'],
      ['span', '{service} 的 span 耗时于 {time} [恶化|改善|未恶化]至 {toOther}，约是原来的 {factor} 倍。'],
      ['cutShort', '{minute} 之后，{service} 中途终止的 span 比例[升至|降至|并未升至] {to}。'],
      ['log', '日志“{pattern}”于 {minute} 左右在 {service} 中[首次出现|消失|并未出现]。'],
      ['log', '{spoken}起，{service} [开始输出|停止输出|没有输出]形如 `{line}` 的日志。'],
      ['newLog', '{since} 之后，{service} 的 {trials} 个 span 中有 {hits} 个[带有||不带]新日志“{pattern}”。'],
      ['change', '{minute}，{service} [开始||并未开始]滚动更新。'],
      ['change', '{service} 的新版本[是||不是]在 {time} 开始上线的。'],
      [
        'pair',
        '{service} 的{measure}由 {from} [涨至|跌至|并未涨至] {to}；另外，{service2} 的{measure2}在 {minute2} 达到 {to2}。',
      ],
      [
        'changeAndShift',
        '{service} 的{measure}在 {minute} 从 {from} [升到|掉到|并没有升到] {to}，{service2} 的发布则始于 {minute2}。',
      ],
    ],
    denials: [
      '{service} 的{measure}始终正常。',
      '{service} 的{measure}一直稳定在 {from}。',
      '没有发现 {service} 的{measure}有任何异常。',
      '{service} 的{measure}无明显波动。',
    ],
    actions: [
      '{service} 已回滚。',
      '受影响的 Pod 已被删除重建。',
      '我给 {service} 打上了热修复补丁。',
      '我们调高了 {service} 的资源限制。',
      '随后对 {service} 执行了限流和降级。',
    ],
  },
};
