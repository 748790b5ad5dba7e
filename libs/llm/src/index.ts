export { Accounts } from './accounts';
export { Catalogue } from './catalogue';
export * from './languages';
export * from './llm';
export * from './messages';
export { callsTools, streams } from './request';
export * from './tokens';
export { guidanceTokensOf, promptTokensOf } from './window';
