import { once } from 'node:events';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ContainerStatus, Node, Pod, PodStatus } from 'kubernetes-types/core/v1';
import { makeCertificate } from '../certificates';
import type { KubernetesServer } from './kubernetes';

/**
 * The state of a pod's first container. A pod carries it as JSON in the annotation `fate`, and is healthy without it.
 */
export interface Fate {
  waiting?: { reason: string; message?: string };
  /** Its last run, which ended 20 s before `now` and lasted 10 s. */
  ended?: { exitCode: number; reason?: string; message?: string };
  restarts?: number;
  ready?: boolean;
  /** For how many seconds it has been running. */
  uptime?: number;
  /** Warnings, as reason and message. Each was seen 5 times in the 150 s before `now`. */
  events?: [string, string][];
  log?: string[];
  status?: PodStatus;
}

export interface Kubelet {
  addNode(name: string, node?: Node): Promise<void>;
  stop(): Promise<void>;
}

const fateOf = ({ metadata }: Pod): Fate => JSON.parse(metadata?.annotations?.fate ?? '{}') as Fate;

function statusOf(pod: Pod, ago: (seconds: number) => string): PodStatus {
  const { waiting, ended, restarts = 0, ready = !waiting, uptime = 120, status } = fateOf(pod);
  const lastRun = ended && { reason: 'Error', ...ended, startedAt: ago(30), finishedAt: ago(20) };
  const isOver = status?.phase === 'Failed' || status?.phase === 'Succeeded';
  const containerStatuses = (pod.spec?.containers ?? []).map(({ name, image = '' }, index): ContainerStatus => {
    const healthy = {
      name,
      image,
      imageID: '',
      ready: true,
      restartCount: 0,
      state: { running: { startedAt: ago(uptime) } },
    };
    if (index > 0) return healthy;
    if (isOver)
      return { ...healthy, ready: false, state: { terminated: lastRun ?? { exitCode: 0, finishedAt: ago(20) } } };
    return {
      ...healthy,
      ready,
      restartCount: restarts,
      ...(waiting && { state: { waiting } }),
      lastState: { terminated: lastRun },
    };
  });
  const conditions = [{ type: 'Ready', status: ready && !isOver ? 'True' : 'False', lastTransitionTime: ago(uptime) }];
  return {
    phase: waiting && !ended ? 'Pending' : 'Running',
    startTime: ago(uptime),
    conditions,
    containerStatuses,
    ...status,
  };
}

/**
 * Stands in for every node's kubelet, which cannot run without a container runtime. It reports each pod as it would
 * be at `now`, a time that may lie ahead, serves its log, and removes it when it is deleted.
 */
export async function startKubelet(cluster: KubernetesServer, now: number): Promise<Kubelet> {
  const ago = (seconds: number): string => new Date(now - seconds * 1000).toISOString();
  const logs = new Map<string, string[]>();
  const server = createServer(await makeCertificate('kubelet'), ({ url = '' }, response) => {
    const [, , namespace, pod] = url.split('/');
    response.end((logs.get(`${namespace}/${pod}`) ?? []).map((line) => `${ago(21)} ${line}\n`).join(''));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  async function syncPod(pod: Pod): Promise<void> {
    const { name, namespace, deletionTimestamp } = pod.metadata ?? {};
    const path = `/api/v1/namespaces/${namespace}/pods/${name}`;
    if (deletionTimestamp) await cluster.admin.json(path, { method: 'DELETE', query: { gracePeriodSeconds: 0 } });
    if (deletionTimestamp || pod.status?.startTime) return;
    const { log = [], events = [] } = fateOf(pod);
    logs.set(`${namespace}/${name}`, log);
    const seen = { type: 'Warning', count: 5, firstTimestamp: ago(150), lastTimestamp: ago(5) };
    for (const [reason, message] of events) {
      const involvedObject = { kind: 'Pod', namespace, name };
      await cluster.create({
        apiVersion: 'v1',
        kind: 'Event',
        metadata: { generateName: 'e', namespace },
        involvedObject,
        reason,
        message,
        ...seen,
      });
    }
    await cluster.patch(`${path}/status`, { status: statusOf(pod, ago) });
  }

  let running = true;
  const loop = (async () => {
    for (; running; await sleep(300)) {
      const query = { fieldSelector: 'spec.nodeName!=' };
      const { items } = await cluster.admin.json<{ items: Pod[] }>('/api/v1/pods', { query });
      // A pod may be deleted before it is synced.
      await Promise.allSettled(items.map(syncPod));
    }
  })();
  return {
    async addNode(name, { metadata, spec, status } = {}) {
      const labels = { 'kubernetes.io/hostname': name, ...metadata?.labels };
      const room = { cpu: '4', memory: '16Gi', pods: '5000' };
      await cluster.create({
        apiVersion: 'v1',
        kind: 'Node',
        metadata: { name, labels },
        spec,
        status: {
          capacity: room,
          allocatable: room,
          conditions: [{ type: 'Ready', status: 'True' }],
          addresses: [{ type: 'InternalIP', address: '127.0.0.1' }],
          daemonEndpoints: { kubeletEndpoint: { Port: (server.address() as AddressInfo).port } },
          ...status,
        },
      });
    },
    async stop() {
      running = false;
      await loop;
      server.close().closeAllConnections();
    },
  };
}
