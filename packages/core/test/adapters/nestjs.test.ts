import 'reflect-metadata'
import { CACHE_MANAGER, CacheInterceptor, CacheModule } from '@nestjs/cache-manager'
import { Controller, Get, Inject, Module, Param, Put, UseInterceptors } from '@nestjs/common'
import { NestFactory } from '@nestjs/core'
import { createKeyv, TierlineStore } from '@tierline/core/keyv'
import { getNamespaceToken, InjectCache, InjectNamespace, TIERLINE_CACHE, TierlineModule } from '@tierline/core/nestjs'
import { gate, startProxy, waitFor } from '@tierline/testkit'
import { beforeEach, describe, expect, it, onTestFinished } from 'vitest'
import { useNodes } from './nodes.ts'

const nodes = useNodes()
let db: { name: string; queries: number; beforeReply(): Promise<void> }
beforeEach(() => {
  db = { name: 'Bakery', queries: 0, beforeReply: async () => {} }
})

async function query() {
  db.queries++
  await db.beforeReply()
  return db.name
}

@Controller('shops')
class ShopController {
  constructor(@InjectNamespace('shop') readonly shops) {}

  @Get(':id')
  find(@Param('id') id) {
    return this.shops.getOrLoad(id, query)
  }

  @Put(':id/:name')
  async rename(@Param() { id, name }) {
    await this.shops.update(id, () => Object.assign(db, { name }), { doubleDelete: false })
  }
}

@Module({ imports: [TierlineModule.forFeature('shop', { tags: ['shops'] })], controllers: [ShopController] })
class ShopModule {}

async function startApp(metadata) {
  @Module(metadata)
  class AppModule {}
  const app = await NestFactory.create(AppModule, { logger: false, abortOnError: false })
  let closing: Promise<void> | undefined
  const close = () => (closing ??= app.close())
  onTestFinished(close)
  await app.listen(0, '127.0.0.1')
  const url = await app.getUrl()
  const call = async (path, method) =>
    (await fetch(`${url}${path}`, { method, headers: { connection: 'close' } })).text()
  return { app, call, close }
}

describe('TierlineModule', () => {
  it('gives feature modules their namespace, across two applications', async () => {
    const a = await startApp({ imports: [TierlineModule.forRoot(nodes.options()), ShopModule] })
    const b = await startApp({ imports: [ShopModule, TierlineModule.forRoot(nodes.options())] })
    await Promise.all([a, b].map(({ app }) => app.get(TIERLINE_CACHE).ready()))
    expect([await a.call('/shops/1'), await b.call('/shops/1'), db.queries]).toEqual(['Bakery', 'Bakery', 1])

    await a.call('/shops/1/Florist', 'PUT')
    await waitFor(async () => (await b.call('/shops/1')) === 'Florist')
    await b.app.get(TIERLINE_CACHE).invalidateTag('shops')
    expect(await b.app.get(getNamespaceToken('shop')).has(1)).toBe(false)
  })

  class Settings {
    async createCacheOptions() {
      return nodes.options()
    }
  }
  @Module({ providers: [Settings], exports: [Settings] })
  class SettingsModule {}

  it.each([
    ['useFactory', { imports: [SettingsModule], inject: [Settings], useFactory: (from) => from.createCacheOptions() }],
    ['useClass', { useClass: Settings }],
    ['useExisting', { imports: [SettingsModule], useExisting: Settings }],
  ])('takes its options from %s', async (_, options) => {
    await (await nodes.start()).namespace('shop').set(1, 'From Redis')
    const { app, call } = await startApp({ imports: [TierlineModule.forRootAsync(options), ShopModule] })
    await app.get(TIERLINE_CACHE).ready()
    expect(await call('/shops/1')).toBe('From Redis')
  })

  it('closes the cache last, after requests in flight and shutdown hooks', async () => {
    const [slow, stopping] = [gate(), gate()]
    const seen = []
    class Worker {
      constructor(@InjectCache() readonly cache) {}
      onModuleDestroy() {
        stopping.open()
      }
      async onApplicationShutdown() {
        seen.push(await this.cache.getOrLoad('last', () => 'still open'))
      }
    }
    const imports = [TierlineModule.forRoot(nodes.options()), ShopModule]
    const { app, call, close } = await startApp({ imports, providers: [Worker] })
    const cache = app.get(TIERLINE_CACHE)
    db.beforeReply = slow.wait
    const request = call('/shops/1')
    await slow.reached
    const closing = close()
    await stopping.opened
    slow.open()
    await closing
    expect([await request, ...seen, cache.health().status]).toEqual(['Bakery', 'still open', 'closed'])
  })

  it('starts and serves while Redis is down', async () => {
    const proxy = await startProxy(nodes.redis().port)
    onTestFinished(() => proxy.stop())
    proxy.refuse()
    const root = TierlineModule.forRoot({ ...nodes.options(), redis: proxy.url })
    expect(await (await startApp({ imports: [root, ShopModule] })).call('/shops/1')).toBe('Bakery')
  })

  it('fails the start on a misspelt option or a missing forRoot', async () => {
    await expect(startApp({ imports: [TierlineModule.forRoot({ tll: '1m' })] })).rejects.toThrow(/tll/)
    await expect(startApp({ imports: [ShopModule] })).rejects.toThrow(/TierlineModule\.forRoot/)
  })
})

describe('@nestjs/cache-manager on the Keyv store', () => {
  @Controller()
  class PageController {
    constructor(@Inject(CACHE_MANAGER) readonly manager) {}

    @Get('page')
    @UseInterceptors(CacheInterceptor)
    page() {
      return query()
    }

    @Put('page')
    async purge() {
      await this.manager.del('/page')
    }
  }

  it.each([
    ['createKeyv', () => createKeyv(nodes.options())],
    ['a bare store', () => new TierlineStore(nodes.options())],
  ])('caches responses and purges them across applications, with %s', async (_, store) => {
    const start = () =>
      startApp({ imports: [CacheModule.register({ stores: [store()], ttl: 60_000 })], controllers: [PageController] })
    const [a, b] = [await start(), await start()]
    await a.call('/page')
    await waitFor(() => b.app.get(CACHE_MANAGER).get('/page'))
    db.name = 'Florist'
    expect([await b.call('/page'), db.queries]).toEqual(['Bakery', 1])
    await a.call('/page', 'PUT')
    await waitFor(async () => (await b.call('/page')) === 'Florist')
  })
})
