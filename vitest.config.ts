import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vitest/config'
import { BaseSequencer, type TestSpecification } from 'vitest/node'

const source = (path: string): string => fileURLToPath(new URL(`packages/${path}`, import.meta.url))

/** These build and install, and judge no timeout. */
const BUILDING = [
  'bench/test/**/*.test.ts',
  'packages/core/test/{packaging/install,adapters/next/{classic,components,example,static-props}}.test.ts',
]
/** Each of these starts a fleet that takes most of a processor. */
const DEMO = ['packages/demo-app/test/{dashboard,dashboard-recovery,launcher,scale-out}.test.ts']
/** These keep the processors busy and judge real waits, so they run last and alone. */
const BUSY = [
  'packages/testkit/test/consistency*.test.ts',
  'packages/core/test/read/large-batches.test.ts',
  'packages/invalidation-bus/test/large.test.ts',
]

/** Vitest starts with the largest files. These are small and slow, and would leave a processor idle at the end. */
const SLOW = /\/(contract\/[\w-]+|api\/types|[\w-]*differential|next\/(classic|components))\.test\.ts$/

class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => (SLOW.test(moduleId) ? 0 : 1)
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b))
  }
}

export default defineConfig({
  resolve: {
    alias: [
      { find: /^@tierline\/core$/, replacement: source('core/src/index.ts') },
      { find: /^@tierline\/core\/postgres$/, replacement: source('core/src/postgres/index.ts') },
      { find: /^@tierline\/core\/([\w-]+)$/, replacement: source('core/src/adapters/$1.ts') },
      { find: /^@tierline\/invalidation-bus$/, replacement: source('invalidation-bus/src/index.ts') },
      { find: /^@tierline\/invalidation-bus\/(\w+)$/, replacement: source('invalidation-bus/src/$1.ts') },
    ],
  },
  test: {
    testTimeout: 55_000,
    hookTimeout: 120_000,
    maxWorkers: 3,
    sequence: { sequencer: SlowFirst },
    expect: { poll: { timeout: 20_000 } },
    projects: [
      {
        extends: true,
        test: {
          name: 'light',
          include: ['packages/*/test/**/*.test.ts'],
          exclude: [...BUILDING, ...DEMO, ...BUSY],
        },
      },
      { extends: true, test: { name: 'building', include: BUILDING, maxWorkers: 2, sequence: { groupOrder: 1 } } },
      { extends: true, test: { name: 'demo', include: DEMO, maxWorkers: 2, sequence: { groupOrder: 2 } } },
      { extends: true, test: { name: 'busy', include: BUSY, fileParallelism: false, sequence: { groupOrder: 3 } } },
    ],
  },
})
