/** The namespaces of the workload. Each tries another feature. */
export const SPACES = ['plain', 'tagged', 'revalidated', 'fragile', 'filtered'] as const

export type Space = (typeof SPACES)[number]

/** How many tags of each kind there are. Coprime, so that the two kinds group keys differently. */
export const TAG_COUNTS = { call: 16, loader: 13 }

/** The tag that callers pass for a row, and the one that only its loader knows. Tags span two namespaces. */
export function tagsOf(space: Space, id: number): { call: string; loader: string } | undefined {
  if (space !== 'tagged' && space !== 'revalidated') return undefined
  return { call: `call-${id % TAG_COUNTS.call}`, loader: `loader-${id % TAG_COUNTS.loader}` }
}

/** The name of a row in the history. */
export const keyOf = (space: Space, id: number): string => `${space}/${id}`

/** The scope of a change to every row. */
export const EVERYTHING = 'everything'

/** All that a write can name in order to change this row, starting with the key itself. */
export function scopesOf(key: string): string[] {
  const [space, id] = key.split('/')
  return [key, space, EVERYTHING, ...Object.values(tagsOf(space as Space, Number(id)) ?? {})]
}
