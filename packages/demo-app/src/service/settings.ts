import { hostname } from 'node:os'
import { z } from 'zod'

const url = (schemes: RegExp, example: string) =>
  z.string(`must be set, such as ${example}`).regex(schemes, `must be a URL such as ${example}`)

const NOT_A_PORT = 'must be a port number from 0 to 65535'

const replicaVariables = z.object({
  REDIS_URL: url(/^rediss?:\/\//, 'redis://127.0.0.1:6379'),
  DATABASE_URL: url(/^postgres(ql)?:\/\//, 'postgres://user:password@127.0.0.1:5432/shop'),
  PORT: z.coerce.number(NOT_A_PORT).int(NOT_A_PORT).min(0, NOT_A_PORT).max(65535, NOT_A_PORT).default(3000),
  HOST: z.string().default('127.0.0.1'),
  ALLOWED_HOSTS: z.string().default(''),
  REPLICA_NAME: z.string().default(hostname),
  RUN_ID: z
    .string()
    .regex(/^[a-z0-9]{1,32}$/, 'must be up to 32 small letters and digits')
    .default('shared'),
})

const launcherVariables = replicaVariables.pick({ REDIS_URL: true, DATABASE_URL: true, PORT: true })

/** What a replica is told through its environment. */
export type ReplicaSettings = z.infer<typeof replicaVariables>

/** Reads a replica's settings, or throws an error that names the wrong variable. */
export const replicaSettings = (env: NodeJS.ProcessEnv): ReplicaSettings => parse(replicaVariables, env)

/** The same for the launcher, which starts the servers that are left out. */
export const launcherSettings = (env: NodeJS.ProcessEnv) =>
  parse(launcherVariables.partial({ REDIS_URL: true, DATABASE_URL: true }), env)

function parse<T>(variables: z.ZodType<T>, env: NodeJS.ProcessEnv): T {
  const given = Object.entries(env).map(([name, value]) => [name, value?.trim() || undefined])
  const result = variables.safeParse(Object.fromEntries(given))
  if (result.success) return result.data
  throw new Error(result.error.issues.map((issue) => `${String(issue.path[0])} ${issue.message}.`).join(' '))
}
