/** The labels that hold a request's outcome. Of those that a metric has, the first decides. */
export const STATUS_LABELS = [
  'http_response_status_code',
  'http.response.status_code',
  'http_status_code',
  'http.status_code',
  'status_code',
  'response_code',
  'grpc_code',
  'code',
  'status',
  'statusCode',
  'http_status',
  'outcome',
  'result',
];

/**
 * Matches the statuses of server errors in HTTP, gRPC and span metrics, in PromQL's syntax. A 4xx is the caller's
 * fault. A client that got no answer writes a word such as IO_ERROR.
 */
export const FAILED_STATUS =
  '5..|(?i:(status_code_|io_|server_)?error|fail(ed|ure)?|time_?out|unavailable|internal|unknown|deadline_?exceeded|data_?loss)';

/**
 * The same errors as gRPC codes: unknown, deadline exceeded, resource exhausted, internal, unavailable and data loss.
 */
export const FAILED_GRPC_CODE = '2|4|8|13|14|15';

const FAILED = new RegExp(`^(?:${FAILED_STATUS.replace('(?i:', '(?:')})$`, 'i');

export const isFailedStatus = (status: string): boolean => FAILED.test(status);
