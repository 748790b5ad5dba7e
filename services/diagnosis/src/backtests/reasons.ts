import type { Backtest, LocalText } from '@inquest/contracts';

type Reason = NonNullable<Backtest['reason']>;

const REASONS: Record<Reason['code'], LocalText> = {
  no_connection: {
    en: 'No Prometheus is connected to this workspace, and Inquest received no alert in this period. Connect Prometheus, and run the backtest again.',
    zh: '此工作区尚未连接 Prometheus，这段时间内 Inquest 也没有收到告警。请先连接 Prometheus，再重新回测。',
  },
  no_history: {
    en: 'Prometheus has no samples from this period. Choose a period that it still keeps (see its --storage.tsdb.retention.time), or connect the store that holds your history, such as Thanos or VictoriaMetrics.',
    zh: 'Prometheus 中没有这段时间的样本。请选择它仍保留的时间段（见 --storage.tsdb.retention.time），或连接保存历史数据的存储，例如 Thanos 或 VictoriaMetrics。',
  },
  no_alerts_series: {
    en: 'Prometheus has metrics from this period, but no ALERTS series and no alerting rules, so your alerts are evaluated elsewhere. Connect the server that evaluates them, or have it write ALERTS here (vmalert does with -remoteWrite.url). Alerts that are sent to Inquest from now on can be backtested too.',
    zh: 'Prometheus 中有这段时间的指标，但没有 ALERTS 序列，也没有告警规则，说明告警是在别处计算的。请连接计算告警的服务，或让它把 ALERTS 写入这里（vmalert 使用 -remoteWrite.url）。今后发送给 Inquest 的告警也可用于回测。',
  },
  nothing_fired: {
    en: 'The ALERTS series shows no alert that began to fire in this period. Choose a longer period, or one with an outage that you remember.',
    zh: 'ALERTS 序列显示这段时间内没有告警开始触发。请选择更长的时间段，或一个你记得发生过故障的时间段。',
  },
  nothing_to_diagnose: {
    en: "Alerts fired in this period, but Inquest would have diagnosed none: each is a heartbeat, has the severity info, or is skipped by one of the workspace's rules. Change the rules, or choose another period.",
    zh: '这段时间内有告警触发，但 Inquest 都不会诊断：它们是心跳告警、级别为 info，或被工作区的规则跳过。请修改规则，或选择其他时间段。',
  },
  failed: {
    en: 'The past alerts could not be read. Fix what the error names, and run the backtest again.',
    zh: '无法读取历史告警。请根据错误信息修复后重新回测。',
  },
};

export function reasonOf(code: string | null): Reason | null {
  const known = code as Reason['code'] | null;
  return known && { code: known, ...REASONS[known] };
}
