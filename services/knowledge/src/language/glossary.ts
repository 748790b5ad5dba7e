/**
 * Chinese operations terms, with the English words that they are indexed as. Teams that write in Chinese get their
 * alerts in English, and the other way round, so a question in either language must find a runbook in the other.
 */
const ENTRIES = `
  节点 node; 主机 host; 机器 host; 服务器 server; 集群 cluster; 实例 instance; 服务 service; 容器 container; 容器组 pod;
  命名空间 namespace; 副本 replica; 副本集 replica set; 有状态 stateful; 守护进程集 daemon set; 守护进程 daemon; 部署 deployment;
  发布 release; 滚动更新 rollout; 回滚 rollback; 升级 upgrade; 更新 update; 版本 version; 镜像 image; 拉取 pull; 任务 job;
  作业 job; 定时任务 cron job; 调度器 scheduler; 调度 schedule; 控制器 controller; 管理器 manager; 控制平面 control plane;
  控制面 control plane; 代理 proxy; 网关 gateway; 负载均衡 load balancer; 负载 load; 工作负载 workload; 进程 process;
  线程 thread; 组件 component; 成员 member; 领导者 leader; 主节点 leader; 选举 election; 选主 leader election; 仲裁 quorum;
  扩容 scale; 扩缩容 autoscale; 自动伸缩 autoscale; 驱逐 evict; 配额 quota; 资源 resource; 限制 limit; 上限 limit; 超卖 overcommit;
  超分 overcommit; 限流 throttle; 节流 throttle; 处理器 cpu; 内存 memory; 内存溢出 oom; 泄漏 leak; 泄露 leak; 交换 swap;
  磁盘 disk; 硬盘 disk; 存储 storage; 卷 volume; 持久 persistent; 文件系统 filesystem; 文件 file; 描述符 descriptor;
  句柄 descriptor; 空间 space; 容量 capacity; 分区 partition; 挂载 mount; 只读 read only; 阵列 raid; 备份 backup; 快照 snapshot;
  恢复 recover; 网络 network; 网卡 network interface; 接口 interface; 端口 port; 带宽 bandwidth; 丢包 packet drop; 流量 traffic;
  域名 dns; 解析 resolve; 连接 connection; 连接池 connection pool; 连接跟踪 conntrack; 证书 certificate; 过期 expire; 到期 expire;
  续期 renew; 轮换 rotate; 密钥 key; 令牌 token; 认证 authentication; 登录 login; 权限 permission; 时钟 clock; 时间 time;
  偏差 skew; 偏移 skew; 同步 sync; 数据库 database; 数据 data; 主库 primary; 从库 replica; 主从 replication; 复制 replication;
  事务 transaction; 死锁 deadlock; 锁 lock; 查询 query; 索引 index; 分片 shard; 缓存 cache; 命中 hit; 队列 queue; 消息 message;
  积压 backlog; 堆积 backlog; 消费 consume; 生产者 producer; 压缩 compaction; 请求 request; 响应 response; 客户端 client;
  写入 write; 读取 read; 发送 send; 接收 receive; 远程 remote; 抓取 scrape; 采集 scrape; 目标 target; 指标 metric; 样本 sample;
  日志 log; 监控 monitor; 告警 alert; 报警 alert; 通知 notification; 规则 rule; 评估 evaluation; 配置 configuration; 加载 load;
  重载 reload; 重新加载 reload; 启动 start; 重启 restart; 崩溃 crash; 循环 loop; 反复 loop; 宕机 down; 挂了 down; 挂掉 down;
  下线 down; 不可用 unavailable; 可用 available; 不可达 unreachable; 失联 unreachable; 就绪 ready; 健康 healthy; 不健康 unhealthy;
  失败 fail; 故障 fail; 错误 error; 报错 error; 出错 error; 异常 error; 错误率 error rate; 超时 timeout; 延迟 latency; 时延 latency;
  耗时 duration; 慢 slow; 缓慢 slow; 卡住 stuck; 卡在 stuck; 阻塞 block; 等待 wait; 挂起 pending; 拒绝 reject; 丢弃 drop;
  丢失 lost; 缺失 missing; 缺少 missing; 损坏 corrupt; 降级 degraded; 抖动 flapping; 不一致 inconsistent; 不匹配 mismatch;
  重复 duplicate; 满 full; 快满 almost full; 写满 full; 即将 almost; 耗尽 exhausted; 用完 exhausted; 不足 insufficient;
  超过 exceed; 超出 exceed; 饱和 saturation; 压力 pressure; 使用率 usage; 利用率 usage; 使用量 usage; 占用 usage; 过高 high;
  很高 high; 太高 high; 偏高 high; 过低 low; 过多 too many; 太多 too many; 完成 complete; 终止 terminate; 预算 budget;
  连不上 unreachable; 访问不了 unreachable; 不通 unreachable; 不一样 different; 不同 different; 最大 max; 消耗 consume; 执行 run;
  运行 run; 来回 flapping; 频繁 frequent; 很久 long; 长时间 long; 增长 grow; 上升 increase; 下降 decrease; 停止 stop;
  无法 not; 不能 not; 没有 not; 未 not; 不 not; 支付 payment; 订单 order; 用户 user`;

export const GLOSSARY = new Map(
  ENTRIES.split(';').map((entry) => {
    const [chinese = '', ...english] = entry.trim().split(' ');
    return [chinese, english];
  }),
);
