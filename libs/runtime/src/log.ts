import { pino, stdTimeFunctions, type Logger } from 'pino';
import { redactDeep } from '@inquest/redaction';
import type { Config } from './config';
import { currentIds } from './observe';

/** Writes JSON lines to standard error. Pass an error as the field `err`. */
export class Log {
  constructor(private readonly logger: Logger) {}

  static create(config: Config): Log {
    const options = {
      level: config.env.INQUEST_LOG_LEVEL,
      base: null,
      mixin: currentIds,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (level: string) => ({ level }) },
      // The finished line is redacted, so that errors, their causes and a child's fields are all covered.
      hooks: { streamWrite: (line: string) => `${JSON.stringify(redactDeep(JSON.parse(line)))}\n` },
    };
    return new Log(pino(options, process.stderr));
  }

  child(fields: object): Log {
    return new Log(this.logger.child(fields));
  }

  debug(fields: object, message: string): void {
    this.logger.debug(fields, message);
  }

  info(fields: object, message: string): void {
    this.logger.info(fields, message);
  }

  warn(fields: object, message: string): void {
    this.logger.warn(fields, message);
  }

  error(fields: object, message: string): void {
    this.logger.error(fields, message);
  }
}
