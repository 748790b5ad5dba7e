import type { Technology } from '../technology';
import { alb, elb } from './aws-balancers';
import { elasticache, rds } from './aws-stores';
import { blackbox } from './blackbox';
import { caddy } from './caddy';
import { cadvisor } from './cadvisor';
import { django } from './django';
import { elasticsearch } from './elasticsearch';
import { envoy } from './envoy';
import { go } from './go';
import { grpcClient, grpcServer } from './grpc';
import { haproxy } from './haproxy';
import { ingressNginx } from './ingress-nginx';
import { istio } from './istio';
import { jvm } from './jvm';
import { kafka } from './kafka';
import { kubeJobs, kubeQuotas, kubeWorkloads } from './kube-objects';
import { kubePods } from './kube-pods';
import { linkerd } from './linkerd';
import { memcached } from './memcached';
import { micrometer } from './micrometer';
import { mongodb } from './mongodb';
import { mysql } from './mysql';
import { nginx } from './nginx';
import { node } from './node';
import { nodejs } from './nodejs';
import { otelDatabase } from './otel-database';
import { otelHttp } from './otel-http';
import { otelMessaging } from './otel-messaging';
import { otelRpcClient, otelRpcServer } from './otel-rpc';
import { pgbouncer } from './pgbouncer';
import { postgres } from './postgres';
import { anyProcess } from './process';
import { python } from './python';
import { rabbitmq } from './rabbitmq';
import { redis } from './redis';
import { traefik } from './traefik';

/** A metric belongs to the first technology whose `metrics` fits it. */
export const TECHNOLOGIES: Technology[] = [
  // Stores and queues
  postgres,
  pgbouncer,
  mysql,
  redis,
  mongodb,
  elasticsearch,
  memcached,
  rds,
  elasticache,
  rabbitmq,
  kafka,

  // Proxies
  haproxy,
  nginx,
  traefik,
  caddy,
  envoy,
  ingressNginx,
  istio,
  linkerd,
  alb,
  elb,

  // Runtimes and libraries
  anyProcess,
  nodejs,
  go,
  python,
  django,
  jvm,
  micrometer,
  grpcServer,
  grpcClient,
  otelHttp,
  otelDatabase,
  otelRpcServer,
  otelRpcClient,
  otelMessaging,

  // Hosts and probes
  node,
  blackbox,
  cadvisor,
  kubePods,
  kubeWorkloads,
  kubeJobs,
  kubeQuotas,
];
