// `Chart` and `Markdown` are heavy, so they are imported from their own files and load only with a page that uses them.
export { LabelList, OutcomeBadge, SeverityBadge, useOutcomeText } from './Badges';

export { CodeBlock, CopyButton } from './Copy';
export { useConfirm } from './Confirm';
export { Dialog, FormDialog, useFocusReturn } from './Dialog';
export { useErrorText, useServerText } from '../api/error-text';
export { FilterBar, LabelFilter, SearchInput, useChoiceFilter, useFilters } from './Filters';
export { Form } from './Form';
export { Page, Section } from './Page';
export { Empty, ErrorAlert, Failure, Loaded, NoMatch, NoPermission } from './States';
export { DataTable, PagedTable, Pager, type Column } from './Table';
export { useCommonText } from './text';
export { Time, useTimeFormat } from './Time';
export { EndpointFields, endpointValues, toEndpoint, type EndpointValues } from './EndpointFields';
export { Stat } from './Stat';
export { usePeriod } from './Period';
export { RowActions, RowButton } from './RowButton';
export { onDemand } from './on-demand';
export { optionsOf } from './options';
export { ShownOnce } from './ShownOnce';
export { useUnsaved } from './unsaved';
