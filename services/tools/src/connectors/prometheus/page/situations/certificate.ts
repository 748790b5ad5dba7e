import { selector } from '../../promql/selector';
import { about, anyOf, asWritten, type Recipe } from './clues';

const EXPIRY = /(cert|ssl|tls|x509).*(expir|not_after|ttl|enddate)/;
const TIME_LEFT = /ttl|expires_in|remaining|_left/;
const USUAL = [
  'probe_ssl_earliest_cert_expiry',
  'certmanager_certificate_expiration_timestamp_seconds',
  'x509_cert_not_after',
  'ssl_cert_not_after',
];

export const certificate: Recipe<'certificate'> = {
  kind: 'certificate',
  // The API server's histogram of its clients' certificates does not say which one expires.
  reads: ({ metric }) => EXPIRY.test(metric) && !/_(bucket|count|sum|total)$/.test(metric),
  hint: /(cert|ssl|tls).*expir/i,
  pointers: /^(instance|name|target|host|secret_name)$/,
  queries(clues) {
    const { read, labels } = clues;
    const matchers = [...about(clues, ...Object.keys(labels)), ...asWritten(clues)];
    if (!read) return { expiry: anyOf(USUAL, matchers) };
    return { [TIME_LEFT.test(read.metric) ? 'secondsLeft' : 'expiry']: selector(read.metric, matchers) };
  },
};
