import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { Writable } from 'node:stream'
import { buffer } from 'node:stream/consumers'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import type { Argument } from '../src/redis/call.ts'
import { RequestWriter } from '../src/redis/resp.ts'

/** Takes each chunk's bytes only when it is told to go on, as a socket with a full buffer does. */
function slowSocket() {
  const received: Buffer[] = []
  const waiting: (() => void)[] = []
  const socket = new Writable({
    write: (chunk, _, done) =>
      void waiting.push(() => {
        received.push(Buffer.from(chunk))
        done()
      }),
  })
  const drain = (): Buffer => {
    while (waiting.length > 0) waiting.shift()?.()
    return Buffer.concat(received)
  }
  return { socket, drain }
}

function resp(words: Argument[]): Buffer {
  const bulks = words.map((word) => Buffer.from(typeof word === 'number' ? String(word) : word))
  const parts = bulks.flatMap((bulk) => [Buffer.from(`$${bulk.length}\r\n`), bulk, Buffer.from('\r\n')])
  return Buffer.concat([Buffer.from(`*${words.length}\r\n`), ...parts])
}

test('calls arrive whole and in order, however late the socket takes its bytes', () => {
  const text = fc.oneof(fc.string({ maxLength: 70, size: 'max' }), fc.string({ unit: 'binary', maxLength: 70 }))
  const bytes = fc.tuple(fc.constantFrom(0, 9, 50_000, 200_000), fc.nat(255)).map(([size, x]) => Buffer.alloc(size, x))
  const args = fc.array(fc.oneof(text, bytes, fc.maxSafeInteger(), fc.double()), { maxLength: 4 })
  const keys = fc.oneof(fc.array(text), fc.constantFrom(['shared', 'é'], ['one']))
  const step = fc.record({ keys, args, next: fc.constantFrom('add', 'flush', 'drain') })
  const property = fc.property(text, fc.array(step), (prefix, steps) => {
    const { socket, drain } = slowSocket()
    const writer = new RequestWriter(socket)
    const expected = steps.map(({ keys, args, next }) => {
      const call = resp(['SET', ...keys.map((key) => prefix + key), ...args])
      expect(writer.add({ command: 'SET', keys, args }, prefix, false)).toBe(call.length)
      if (next !== 'add') writer.flush()
      if (next === 'drain') drain()
      return call
    })
    writer.flush()
    expect(drain().equals(Buffer.concat(expected))).toBe(true)
  })
  fc.assert(property, { seed: 1, numRuns: 200 })
})

const setTo = (fill: number, size: number) => ({ command: 'SET', args: [Buffer.alloc(size, fill)] })

test("a stream that keeps a chunk after calling back, as a connector's tunnel may, gets each call's own bytes", () => {
  const chunks: Buffer[] = []
  const writer = new RequestWriter(new Writable({ write: (chunk, _, done) => void (chunks.push(chunk) && done()) }))
  const calls = [setTo(1, 3), setTo(2, 3)]
  for (const call of calls) {
    writer.add(call, '', false)
    writer.flush()
  }
  expect(chunks).toEqual(calls.map(({ args }) => resp(['SET', ...args])))
})

test('a socket whose buffers fill up loses no bytes to later calls', async () => {
  const server = createServer().listen(0, '127.0.0.1')
  onTestFinished(() => void server.close())
  await once(server, 'listening')
  const socket = connect(server.address().port, '127.0.0.1')
  const [[peer]] = await Promise.all([once(server, 'connection'), once(socket, 'connect')])
  const writer = new RequestWriter(socket)
  const calls = Array.from({ length: 1000 }, (_, index) => setTo(index, 30_000))
  for (const call of calls) {
    writer.add(call, '', false)
    writer.flush()
  }
  expect(socket.writableLength).toBeGreaterThan(0)
  socket.end()
  expect((await buffer(peer)).equals(Buffer.concat(calls.map(({ args }) => resp(['SET', ...args]))))).toBe(true)
})
