import { join, relative } from 'node:path';
import ts from 'typescript';
import { textsOf } from './texts';

const ROOT = join(__dirname, '../..');
/** Row types need only these packages. Reading the types of the others would take seconds. */
const NEEDED_IMPORTS = /^(\.|@inquest\/|@prisma\/client|zod)/;

/** One call of `query` in the source. */
export interface Statement {
  /** The file and line. */
  place: string;
  /** Every text that it can have. There is none if the text is known only at run time. */
  texts: string[];
  /** How many values it passes, if they are listed in the call. */
  valueCount: number | undefined;
  /** The row type that the caller relies on. */
  row: ts.Type | undefined;
  /** The comments above it, above whatever contains it, and at the top of its file. */
  comments: string;
}

export interface Source {
  statements: Statement[];
  checker: ts.TypeChecker;
}

function compile(files: Map<string, string>): ts.Program {
  const { config } = ts.readConfigFile(join(ROOT, 'tsconfig.base.json'), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, { ...ts.sys, readDirectory: () => [] }, ROOT, {
    lib: ['lib.es2023.d.ts'],
    types: ['node'],
  });
  const host = ts.createCompilerHost(options);
  const cache = ts.createModuleResolutionCache(ROOT, (name) => name, options);
  host.jsDocParsingMode = ts.JSDocParsingMode.ParseNone;
  host.readFile = (path) => files.get(path) ?? ts.sys.readFile(path);
  host.resolveModuleNameLiterals = (names, from) =>
    names.map(({ text }) =>
      NEEDED_IMPORTS.test(text)
        ? ts.resolveModuleName(text, from, options, host, cache)
        : { resolvedModule: undefined },
    );
  return ts.createProgram([...files.keys()], options, host);
}

function queriesIn(node: ts.Node, found: ts.CallExpression[] = []): ts.CallExpression[] {
  if (ts.isCallExpression(node) && ts.isPropertyAccessExpression(node.expression)) {
    if (node.expression.name.text === 'query') found.push(node);
  }
  node.forEachChild((child) => void queriesIn(child, found));
  return found;
}

function rowOf(call: ts.CallExpression, checker: ts.TypeChecker): ts.Type | undefined {
  if (call.typeArguments?.[0]) return checker.getTypeFromTypeNode(call.typeArguments[0]);
  if (ts.isAwaitExpression(call.parent) && ts.isExpressionStatement(call.parent.parent)) return undefined;
  return checker.getAwaitedType(checker.getTypeAtLocation(call))?.getNumberIndexType();
}

function valueCountOf({ arguments: [, values] }: ts.CallExpression): number | undefined {
  if (!values) return 0;
  const isListed = ts.isArrayLiteralExpression(values) && !values.elements.some(ts.isSpreadElement);
  return isListed ? values.elements.length : undefined;
}

function commentsAbove(node: ts.Node): string {
  const own = node.getSourceFile().text.slice(node.pos, node.getStart());
  return ts.isSourceFile(node) ? own : own + commentsAbove(node.parent);
}

/** Finds the statements in these files, which are given as text by their paths. */
export function readStatements(files: Map<string, string>): Source {
  const program = compile(files);
  const checker = program.getTypeChecker();
  const statements = program
    .getSourceFiles()
    .filter(({ fileName }) => files.has(fileName))
    .flatMap((file) =>
      queriesIn(file).map((call) => ({
        place: `${relative(ROOT, file.fileName)}:${file.getLineAndCharacterOfPosition(call.getStart()).line + 1}`,
        texts: call.arguments[0] ? textsOf(call.arguments[0], checker) : [],
        valueCount: valueCountOf(call),
        row: rowOf(call, checker),
        comments: commentsAbove(call),
      })),
    );
  return { statements, checker };
}
