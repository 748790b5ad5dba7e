export { isSecretName, REDACTED } from './names';
export * from './redact';
export * from './stream';
