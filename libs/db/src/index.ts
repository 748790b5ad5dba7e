export * from './database';
export * from './generated/client';
export * from './migrate';
export * from './paging';
export * from './rows';
export * from './scopes';
