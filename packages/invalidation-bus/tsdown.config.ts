import { defineConfig } from 'tsdown'

export default defineConfig({ entry: ['src/index.ts', 'src/engine.ts'], format: ['esm', 'cjs'], dts: true })
