export * from './bases';
export * from './diagnoses';
export * from './files';
