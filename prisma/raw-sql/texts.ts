import ts from 'typescript';
import { selectionOf } from '@inquest/db';

/** The texts that the parameters of a helper function stand for. */
type Arguments = Map<ts.Node, string[]>;

/** Gives the expression that a function returns, if that is all it does. */
function resultOf({ body }: ts.FunctionLikeDeclaration): ts.Expression | undefined {
  if (!body || !ts.isBlock(body)) return body;
  const last = body.statements.at(-1);
  const onlyDeclares = body.statements.slice(0, -1).every(ts.isVariableStatement);
  return onlyDeclares && last && ts.isReturnStatement(last) ? last.expression : undefined;
}

/** Works out every text that an expression can have, without running it. The list is empty if it cannot tell. */
export function textsOf(expression: ts.Expression, checker: ts.TypeChecker): string[] {
  function declarationOf(node: ts.Node): ts.Declaration | undefined {
    const symbol = checker.getSymbolAtLocation(node);
    const isImported = symbol && symbol.flags & ts.SymbolFlags.Alias;
    return (isImported ? checker.getAliasedSymbol(symbol) : symbol)?.valueDeclaration;
  }

  function constantOf(declaration: ts.Node | undefined): ts.Expression | undefined {
    const isConstant =
      declaration && ts.isVariableDeclaration(declaration) && declaration.parent.flags & ts.NodeFlags.Const;
    return isConstant ? declaration.initializer : undefined;
  }

  /** A union of literals gives each of them. Any number is as valid as another, so 1 stands for all. */
  function ofType(node: ts.Expression): string[] {
    const type = checker.getTypeAtLocation(node);
    if (type.flags & ts.TypeFlags.Number) return ['1'];
    const parts = type.isUnion() ? type.types : [type];
    return parts.every((part) => part.isLiteral()) ? parts.map((part) => String(part.value)) : [];
  }

  function ofCall(call: ts.CallExpression, given: Arguments): string[] {
    const [first] = call.arguments;
    if (first && call.expression.getText() === 'selectionOf') {
      const fields = checker.getTypeAtLocation(first).getProperties();
      return [selectionOf(Object.fromEntries(fields.map(({ name }) => [name, name])))];
    }
    const declaration = declarationOf(call.expression);
    const helper = constantOf(declaration) ?? declaration;
    if (!helper || !(ts.isArrowFunction(helper) || ts.isFunctionDeclaration(helper))) return ofType(call);
    const inner = new Map(given);
    for (const [index, parameter] of helper.parameters.entries()) {
      const argument = call.arguments[index] ?? parameter.initializer;
      inner.set(parameter, argument ? read(argument, given) : []);
    }
    const result = resultOf(helper);
    return result ? read(result, inner) : [];
  }

  function read(node: ts.Expression, given: Arguments): string[] {
    if (ts.isStringLiteralLike(node) || ts.isNumericLiteral(node)) return [node.text];
    if (ts.isCallExpression(node)) return ofCall(node, given);
    if (ts.isTemplateExpression(node)) {
      return node.templateSpans.reduce(
        (starts, { expression, literal }) =>
          read(expression, given).flatMap((text) => starts.map((start) => start + text + literal.text)),
        [node.head.text],
      );
    }
    if (ts.isConditionalExpression(node)) {
      const branches = [read(node.whenTrue, given), read(node.whenFalse, given)];
      return branches.every((texts) => texts.length) ? branches.flat() : [];
    }
    const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined;
    const constant = constantOf(declaration);
    if (constant) return read(constant, given);
    return (declaration && given.get(declaration)) ?? ofType(node);
  }

  return [...new Set(read(expression, new Map()))];
}
