import { Injectable } from '@nestjs/common';
import { DiscoveryService, MetadataScanner } from '@nestjs/core';
import type { Service } from '@inquest/contracts';

/** Says which service a Nest application is. */
export class ThisService {
  constructor(readonly name: Service) {}
}

export interface Marked<Mark, Method> {
  mark: Mark;
  label: string;
  method: Method;
}

/** Finds the providers' methods that a decorator has marked. */
@Injectable()
export class MarkedMethods {
  constructor(
    private readonly discovery: DiscoveryService,
    private readonly scanner: MetadataScanner,
    private readonly service: ThisService,
  ) {}

  all<Mark, Method>(key: symbol): Marked<Mark, Method>[] {
    const instances = new Set<object | null | undefined>(this.discovery.getProviders().map(({ instance }) => instance));
    return [...instances].flatMap((instance) => {
      if (typeof instance !== 'object' || instance === null) return [];
      const methods = instance as Record<string, () => unknown>;
      return this.scanner.getAllMethodNames(Object.getPrototypeOf(instance)).flatMap((name) => {
        const method = methods[name];
        if (!method) return [];
        const mark = Reflect.getMetadata(key, method) as Mark | undefined;
        if (mark === undefined) return [];
        return [{ mark, label: `${instance.constructor.name}.${name}`, method: method.bind(instance) as Method }];
      });
    });
  }

  /**
   * Maps each name to its method. Throws unless each of this service's declarations has one method, and the others have
   * none.
   */
  oneEach<Name extends string, Method>(key: symbol, declarations: Record<Name, { owner: Service }>): Map<Name, Method> {
    const marked = this.all<Name, Method>(key);
    const faults = (Object.keys(declarations) as Name[]).flatMap((name) => {
      const labels = marked.filter(({ mark }) => mark === name).map(({ label }) => label);
      const wanted = declarations[name].owner === this.service.name ? 1 : 0;
      return labels.length === wanted
        ? []
        : [`${name} needs ${wanted} but has ${labels.length} [${labels.join(', ')}]`];
    });
    if (faults.length)
      throw new Error(
        `Wrong handlers in ${this.service.name}: ${faults.join('; ')}. ` +
          "A marked method counts only if its class is among the providers of the owning service's module.",
      );
    return new Map(marked.map(({ mark, method }) => [mark, method]));
  }
}
