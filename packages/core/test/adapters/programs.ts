import { findProgram } from '@tierline/testkit'

/** The path of the first of these programs that is installed. */
export function program(...names: string[]): string {
  const path = findProgram(...names)
  if (!path) throw new Error(`${names[0]} was not found. Put it on PATH, or run scripts/test, which installs it.`)
  return path
}
