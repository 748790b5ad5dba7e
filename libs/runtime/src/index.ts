export * from './config';
export * from './log';
export * from './marked-methods';
export * from './measures';
export * from './observe';
export * from './redis';
export * from './repeat';
export * from './secret-box';
