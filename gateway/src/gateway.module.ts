import { Module, type Type } from '@nestjs/common';
import type { FastifyInstance } from 'fastify';
import { AccountService } from './account/account.service';
import { ChatIdentitiesService } from './account/chat-identities.service';
import { AuditLog } from './audit/audit-log';
import { ConsoleRoutes } from './console/console-routes';
import { Authenticator } from './credentials/authenticator';
import { Credentials } from './credentials/credentials';
import { Compression } from './http/compression';
import { Dispatcher } from './http/dispatcher';
import { HealthRoutes } from './http/health-routes';
import { Load } from './http/load';
import { OperationRoutes } from './http/operation-routes';
import { RefusedSenders } from './http/refused-senders';
import { WriteCheck } from './system/write-check';
import { KeysService } from './keys/keys.service';
import { McpRoute } from './mcp/mcp-route';
import { OidcAccounts } from './oidc/oidc-accounts';
import { OidcRoutes } from './oidc/oidc-routes';
import { Provider } from './oidc/provider';
import { InvitationsService } from './people/invitations.service';
import { MembersService } from './people/members.service';
import { RolesService } from './people/roles.service';
import { ReferenceRoutes } from './reference/reference-routes';
import { FirstStart } from './workspaces/first-start';
import { SetupService } from './setup/setup.service';
import { Passwords } from './sign-in/passwords';
import { Sessions } from './sign-in/sessions';
import { SignInService } from './sign-in/sign-in.service';
import { LiveEvents } from './stream/live-events';
import { StoredEvents } from './stream/stored-events';
import { StreamRoute } from './stream/stream-route';
import { Streams } from './stream/streams';
import { SystemService } from './system/system.service';
import { AllowedRangesService } from './workspaces/allowed-ranges.service';
import { WorkspacesService } from './workspaces/workspaces.service';
import { Retention } from './workspaces/retention';
import { Provisioner } from './provisioning/provisioner';

/** The providers that add routes or hooks to the HTTP server. */
export const ROUTES: Type<{ mount(server: FastifyInstance): void | Promise<void> }>[] = [
  Compression,
  ConsoleRoutes,
  HealthRoutes,
  OperationRoutes,
  McpRoute,
  OidcRoutes,
  Provisioner,
  ReferenceRoutes,
  StreamRoute,
  Streams,
];

@Module({
  providers: [
    Retention,
    ...ROUTES,
    AccountService,
    ChatIdentitiesService,
    AuditLog,
    Authenticator,
    Credentials,
    Dispatcher,
    Load,
    RefusedSenders,
    WriteCheck,
    KeysService,
    OidcAccounts,
    Provider,
    InvitationsService,
    MembersService,
    RolesService,
    FirstStart,
    SetupService,
    Passwords,
    Sessions,
    SignInService,
    LiveEvents,
    StoredEvents,
    SystemService,
    AllowedRangesService,
    WorkspacesService,
  ],
})
export class GatewayModule {}
