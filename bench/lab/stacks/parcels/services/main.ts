// The Node services of the stack. SERVICE chooses one, and DEFECT is what a bad release brings.
import './telemetry';
import { pbkdf2Sync } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ConfirmChannel } from 'amqplib';
import { Redis } from 'ioredis';
import { LEDGER, POSTCODES, type Service, WAREHOUSE } from '../addresses';
import { call, openPool, QUEUE, type Routes, serve, withChannel } from './plumbing';

const { SERVICE, DEFECT, SWITCHES = '' } = process.env;

/** Whether a latent defect has been switched on. */
const switchedOn = (name: string): boolean => existsSync(join(SWITCHES, name));

function compute(milliseconds: number): void {
  for (const end = Date.now() + milliseconds; Date.now() < end;) pbkdf2Sync('', '', 500, 32, 'sha256');
}

function trackingWeb(): Routes {
  const leaked: number[][] = [];
  return {
    async track(parcel) {
      if (switchedOn('leak-memory')) leaked.push(Array<number>(250_000).fill(parcel));
      if (DEFECT === 'missing-template' && parcel % 3 === 0) throw new Error('There is no such template.');
      return call('shipments', `/parcels/${parcel}`);
    },
    send: (postcode) => call('shipments', `/dispatch/${postcode}`),
  };
}

function shipments(): Routes {
  const pool = openPool(LEDGER, 'ledger');
  let channel: ConfirmChannel | undefined;
  withChannel((opened) => (channel = opened));
  const publish = (body: string): Promise<void> =>
    new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error('The broker did not confirm.')), 2000);
      channel?.sendToQueue(QUEUE, Buffer.from(body), {}, (error) => (error ? reject(error as Error) : resolve()));
    });
  return {
    async parcels(parcel) {
      if (switchedOn('leak-connections') && parcel % 2 === 0) await pool.connect();
      const { rows } = await pool.query('SELECT depot FROM scans WHERE parcel = $1', [parcel]);
      const lookups = DEFECT === 'query-in-a-loop' ? 60 : 1;
      for (let done = 0; done < lookups; done += 1) {
        // The sleep stands for the time that a query takes over a network.
        await pool.query('SELECT name, pg_sleep(0.008) FROM depots WHERE id = $1', [(parcel + done) % 100]);
      }
      return rows;
    },
    async dispatch(postcode) {
      const place = await call('geocoder', `/postcodes/${postcode}`);
      await pool.query('INSERT INTO consignments (postcode) VALUES ($1)', [postcode]);
      await publish(place);
      return place;
    },
  };
}

function geocoder(): Routes {
  const redis = new Redis({ host: POSTCODES, commandTimeout: 2000 }).on('error', () => undefined);
  let lastInLine: Promise<unknown> = Promise.resolve();
  return {
    async postcodes(postcode) {
      // The sleep stands for a library that checks one address at a time.
      lastInLine = lastInLine.then(() => sleep(33));
      await lastInLine;
      compute(switchedOn('block-event-loop') ? 220 : 0);
      const known = await redis.get(`postcode:${postcode}`);
      if (known) return known;
      // The sleep stands for the look-up that the cache saves.
      await sleep(600);
      return redis.set(`postcode:${postcode}`, 'somewhere');
    },
  };
}

function labelPrinter(): Routes {
  withChannel(async (channel) => {
    await channel.prefetch(1);
    await channel.consume(QUEUE, (message) => {
      if (message) setTimeout(() => channel.ack(message), DEFECT === 'slow-fonts' ? 2000 : 50);
    });
  });
  return {};
}

function invoiceExporter(): Routes {
  const pool = openPool(WAREHOUSE, 'warehouse');
  return { invoices: async (id) => (await pool.query('SELECT cents FROM invoices WHERE id = $1', [id])).rows };
}

const services: Record<Service, () => Routes> = {
  'tracking-web': trackingWeb,
  shipments,
  geocoder,
  'label-printer': labelPrinter,
  'invoice-exporter': invoiceExporter,
};

serve(services[SERVICE as Service]());
