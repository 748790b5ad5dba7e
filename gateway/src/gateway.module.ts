import { Module, type Type } from '@nestjs/common';
import type { FastifyInstance } from 'fastify';
import { Authenticator } from './credentials/authenticator';
import { Credentials } from './credentials/credentials';
import { Dispatcher } from './http/dispatcher';
import { HealthRoutes } from './http/health-routes';
import { Load } from './http/load';
import { OperationRoutes } from './http/operation-routes';
import { FirstStart } from './setup/first-start';

export const ROUTES: Type<{ mount(server: FastifyInstance): void | Promise<void> }>[] = [HealthRoutes, OperationRoutes];

@Module({ providers: [...ROUTES, Authenticator, Credentials, Dispatcher, Load, FirstStart] })
export class GatewayModule {}
