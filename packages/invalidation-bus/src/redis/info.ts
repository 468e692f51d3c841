import type { Connection } from './connection.ts'

export type Info = Readonly<Record<string, string | undefined>>

export async function readInfo(connection: Connection, ...sections: string[]): Promise<Info> {
  const text = String(await connection.call({ command: 'INFO', args: sections }))
  return Object.fromEntries(Array.from(text.matchAll(/^(\w+):(.*)$/gm), ([, name, value]) => [name, value]))
}
