import compress from '@fastify/compress';
import { Injectable } from '@nestjs/common';
import type { FastifyInstance } from 'fastify';

/** A smaller reply fits in the first round trip even without compression. */
const THRESHOLD_BYTES = 8192;

@Injectable()
export class Compression {
  async mount(server: FastifyInstance): Promise<void> {
    await server.register(compress, {
      encodings: ['br', 'gzip'],
      threshold: THRESHOLD_BYTES,
      globalDecompression: false,
    });
  }
}
