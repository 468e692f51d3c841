/* During a build, Next calls `getStaticProps` without asking a handler. Only its OpenTelemetry span shows that call. */
import type { ProxyTracerProvider, SpanOptions, Tracer } from '@opentelemetry/api'
import { tracingOfNext } from './internals.ts'

type StaticProps = { props?: object; notFound?: boolean } | undefined
type Around = (route: string, getStaticProps: () => Promise<StaticProps>) => Promise<StaticProps>

/** No provider is registered, so the app can still register its own. One that it already has gets every span. */
export function aroundStaticProps(projectDir: string, around: Around): void {
  const proxy = tracingOfNext(projectDir)?.getTracerProvider() as ProxyTracerProvider | undefined
  // A provider may be installed without OpenTelemetry's proxy.
  if (proxy?.getDelegate === undefined) return
  const provider = proxy.getDelegate()
  proxy.setDelegate({
    getTracer(name, ...rest) {
      const tracer = provider.getTracer(name, ...rest)
      return name === 'next.js' ? surround(tracer, around) : tracer
    },
  })
}

const surround = (tracer: Tracer, around: Around): Tracer => ({
  startSpan: tracer.startSpan.bind(tracer),
  startActiveSpan(...args: unknown[]) {
    const { attributes = {} } = args[1] as SpanOptions
    const start = () => Reflect.apply(tracer.startActiveSpan, tracer, args)
    return attributes['next.span_type'] === 'Render.getStaticProps'
      ? around(String(attributes['next.route']), start)
      : start()
  },
})
