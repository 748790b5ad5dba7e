export * from './by-age';
export * from './database';
export * from './generated/client';
export * from './migrate';
export * from './outage';
export * from './paging';
export * from './rows';
export * from './scopes';
