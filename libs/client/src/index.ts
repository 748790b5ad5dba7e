export { claimAsMarkdown, claimsAsList, type ClaimStyle, utc } from './claims-markdown';
export { withLinkedCitations, withoutCitations, withPlainCitations } from './citations';
export { batchesOf } from './batches';
export { createClient, type CallOptions, type InquestClient } from './client';
export type { FollowOptions, SequencedEvent } from './follow';
export { ApiError, type ClientOptions } from './transport';
export { MAX_EXPERIENCE_LENGTH, measureExperience } from './experience';
export { escapeMarkdown } from './escape-markdown';
export { REVIEW_WORDING, reviewedMarkdown } from './review';
