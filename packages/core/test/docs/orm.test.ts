import { createCache } from '@tierline/core'
import { startRedis, waitFor } from '@tierline/testkit'
import { Decimal } from 'decimal.js'
import { DataSource, EntitySchema } from 'typeorm'
import { expect, it, onTestFinished } from 'vitest'
import { startPostgres } from '../../../demo-app/test/support/postgres.ts'

class Owner {}
class Shop {
  yearlyRent() {
    return this.rent.times(12).toFixed()
  }
}

const id = { type: 'int', primary: true }
const asDecimal = { to: (amount) => amount?.valueOf(), from: (text) => new Decimal(text) }
const ENTITIES = [
  new EntitySchema({ name: 'Owner', target: Owner, columns: { id } }),
  new EntitySchema({
    name: 'Shop',
    target: Shop,
    columns: { id, opened: { type: 'timestamptz' }, rent: { type: 'numeric', transformer: asDecimal } },
    relations: { owner: { type: 'many-to-one', target: 'Owner', eager: true, cascade: true } },
  }),
]
const TYPES = [
  Shop,
  Owner,
  { type: Decimal, encode: (amount) => amount.valueOf(), decode: (text) => new Decimal(text) },
]

it('caches TypeORM entities with dates and decimals on two nodes, through a restart of Redis', async () => {
  const [redis, postgres] = await Promise.all([startRedis(), startPostgres()])
  onTestFinished(() => Promise.all([redis.stop(), postgres.stop()]))
  const db = await new DataSource({
    type: 'postgres',
    url: postgres.url,
    entities: ENTITIES,
    synchronize: true,
  }).initialize()
  onTestFinished(() => db.destroy())
  const rows = db.getRepository(Shop)
  await rows.save({ id: 1, opened: new Date(1e12), rent: new Decimal('1234567890123456.01'), owner: { id: 7 } })
  const load = () => rows.findOneBy({ id: 1 })
  const [a, b, untyped] = [TYPES, TYPES, [Shop, Owner]].map((types) => {
    const cache = createCache({ redis: redis.url, prefix: 'orm', types, logger: { info() {}, warn() {}, error() {} } })
    onTestFinished(() => cache.close())
    return cache
  })
  await Promise.all([a, b, untyped].map((cache) => cache.ready()))

  await expect(untyped.getOrLoad(1, load)).rejects.toMatchObject({ code: 'UNCACHEABLE_VALUE', path: 'value.rent' })
  for (const cache of [a, b, b]) {
    const shop = await cache.getOrLoad(1, load)
    expect(shop).toStrictEqual(await load())
    expect(shop.yearlyRent()).toBe('14814814681481472.12')
  }
  expect(b.stats()).toMatchObject({ loads: 0, l2Hits: 1, l1Hits: 1 })

  await redis.client.save()
  await redis.kill()
  await a.update(1, () => rows.update(1, { rent: new Decimal('0.1') }))
  await redis.restart()
  await waitFor(() => a.health().status === 'ok' && b.health().status === 'ok')
  await waitFor(async () => (await b.getOrLoad(1, load)).yearlyRent() === '1.2')
})
