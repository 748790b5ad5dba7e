export { isSecretName, REDACTED } from './names';
export * from './redact';
