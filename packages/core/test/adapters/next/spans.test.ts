import { createRequire } from 'node:module'
import { join } from 'node:path'
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-node'
import { expect, it } from 'vitest'
import { aroundStaticProps } from '../../../src/adapters/next/spans.ts'
import { EXAMPLE } from './app.ts'

const { getTracer } = createRequire(join(EXAMPLE, 'package.json'))('next/dist/server/lib/trace/tracer')

it("leaves the app's own tracing as it was, whether that starts earlier or later", async () => {
  const seen: string[] = []
  const follow = (name: string) => aroundStaticProps(EXAMPLE, (route, call) => seen.push(name + route) && call())
  const render = (type: string, route: string) =>
    getTracer().trace(type, { spanName: route, attributes: { 'next.route': route } }, async () => ({ props: {} }))
  const spans = new InMemorySpanExporter()

  follow('earlier')
  await render('Render.getStaticProps', '/a')
  new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(spans)] }).register()
  await render('Render.getStaticProps', '/b')
  follow('later')
  expect(await render('Render.getStaticProps', '/c')).toEqual({ props: {} })
  await render('Render.renderDocument', '/d')
  expect(seen).toEqual(['earlier/a', 'later/c'])
  expect(spans.getFinishedSpans().map(({ name }) => name)).toEqual(['/b', '/c', '/d'])
})
