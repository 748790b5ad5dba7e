import type { Socket } from 'node:net';
import type { DatabaseState } from '@inquest/analysis';
import type { Address, Scheme } from './address';

/** The server cancels a statement after this long, so that Inquest adds little load to a database in trouble. */
export const STATEMENT_TIMEOUT_MS = 2000;

export type Readout = Omit<DatabaseState, 'technology' | 'name' | 'address' | 'readAt'>;

/** The server has no connection left. */
export class ServerFull extends Error {}

export interface Visit {
  address: Address;
  /** Makes a socket that connects only to the checked address, whatever its `connect` is given. */
  socket(): Promise<Socket>;
  /** Reports something that could not be read, and the grant that would fix that. */
  missed(problem: string): void;
}

/** What differs between the kinds of database. */
export interface Driver extends Scheme {
  technology: DatabaseState['technology'];
  /** The words that follow "Gives" in its tool's description. */
  gives: string;
  /** Connects, reads with fixed statements, and disconnects. */
  read(visit: Visit): Promise<{ version: string; readout: Readout }>;
}

/** Tries TLS first, and goes without only if the address allows that and the server has none. */
export async function preferringTls<Client>(
  { tlsMode }: Address,
  connect: (withTls: boolean) => Promise<Client>,
  hasNoTls: (error: Error) => boolean,
): Promise<Client> {
  return connect(tlsMode !== 'disable').catch((error: Error) => {
    if (tlsMode === 'prefer' && hasNoTls(error)) return connect(false);
    throw error;
  });
}
