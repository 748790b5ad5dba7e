export { ReportingModule } from './reporting.module';
export { check, type CaseFile } from './checking/check';
