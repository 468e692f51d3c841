import { defineConfig } from 'tsdown'

export default defineConfig({
  // One build for all entries, so that they share chunks and TierlineError is one class.
  entry: {
    index: 'src/index.ts',
    keyv: 'src/adapters/keyv.ts',
    nestjs: 'src/adapters/nestjs.ts',
    otel: 'src/adapters/otel.ts',
    prometheus: 'src/adapters/prometheus.ts',
  },
  cwd: import.meta.dirname,
  format: ['esm', 'cjs'],
  dts: true,
  // Its paths lead to the bus's source, which is inlined. An install from git has no workspace links.
  tsconfig: '../../tsconfig.json',
  // Files are overwritten in place, so whatever runs from dist survives a build. Packing cleans first.
  clean: false,
  hash: false,
})
