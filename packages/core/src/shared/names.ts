/*
 * The Redis keys, relative to `<prefix>:`. Bus messages carry the same names.
 *
 *   @<namespace>:<key>   an entry
 *   #<tag>               a tag's token
 *   !ns:<namespace>      a namespace's token
 *   !blooms:<namespace>  the sizes of a namespace's Bloom filters
 *   !all                 the token of the whole cache
 *   !group:<id>          the tags that the rows of one batch share
 *   !trace, !trace:paths when names were last invalidated
 *
 * A record that was built from another entry lists that entry among its tags, as `^` and the entry's name. It
 * lists a group as `&` and the id.
 *
 * Escaping keeps different texts apart: braces would choose a Cluster slot, and UTF-8 cannot hold a lone surrogate.
 */
const IN_KEY = /[%{}\p{Surrogate}]/gu
const IN_NAMESPACE = /[%{}:\p{Surrogate}]/gu
const IN_PREFIX = /[%{}@#!\p{Surrogate}]/gu
const MAYBE_IN_KEY = /[%{}\ud800-\udfff]/

function escapeCharacter(character: string): string {
  const code = character.charCodeAt(0).toString(16).toUpperCase()
  return code.length > 2 ? `%u${code}` : `%${code}`
}

const escapeKey = (key: string): string => (MAYBE_IN_KEY.test(key) ? key.replace(IN_KEY, escapeCharacter) : key)

function unescapeName(text: string): string {
  if (!text.includes('%')) return text
  return text.replace(/%(?:u(\w{4})|(\w{2}))/g, (_, long, short) =>
    String.fromCharCode(Number.parseInt(long ?? short, 16)),
  )
}

const escapeNamespace = (namespace: string): string => namespace.replace(IN_NAMESPACE, escapeCharacter)

export const escapePrefix = (prefix: string): string => prefix.replace(IN_PREFIX, escapeCharacter)

/** What the names of a namespace's entries start with. */
export const entryStem = (namespace: string): string => `@${escapeNamespace(namespace)}:`

export const entryName = (stem: string, key: string): string => stem + escapeKey(key)

export const tagName = (tag: string): string => `#${escapeKey(tag)}`

/** How the tags that Next.js gives to paths and layouts begin. */
export const PATH_TAG = '_N_T_'
export const isPathName = (name: string): boolean => name.startsWith(PATH_TAG, 1)

const OUTSIDE_HEADERS = /[^\t\x20-\x7e\p{Surrogate}]+/gu

/**
 * Next.js percent-encodes what a header cannot hold, and its adapter undoes that. Nobody can if the tag had such an
 * escape of its own as well, so that rare tag also goes by the name that Next.js gives it.
 */
export function tagNames(tag: string): string[] {
  const encoded = /%[0-9A-F]{2}/.test(tag) ? tag.replace(OUTSIDE_HEADERS, encodeURIComponent) : tag
  return encoded === tag ? [tagName(tag)] : [tagName(tag), tagName(encoded)]
}

export const filtersName = (namespace: string): string => `!blooms:${escapeNamespace(namespace)}`

export const rootName = (partition: string): string => `!all${partition}`

export const namespaceName = (namespace: string, partition: string): string =>
  `!ns${partition}:${escapeNamespace(namespace)}`

export type Named =
  | { kind: 'entry'; namespace: string; key: string }
  | { kind: 'tag'; tag: string }
  | { kind: 'scope'; namespace: string | undefined; partition: string }
  | { kind: 'other' }

/** The names of a message mostly share a namespace, and a string that is used again need not be hashed again. */
let latest = { stem: entryStem(''), namespace: '' }

export function parseName(name: string): Named {
  if (name.startsWith(latest.stem))
    return { kind: 'entry', namespace: latest.namespace, key: unescapeName(name.slice(latest.stem.length)) }
  const colon = name.indexOf(':')
  if (name[0] === '@' && colon > 0) {
    latest = { stem: name.slice(0, colon + 1), namespace: unescapeName(name.slice(1, colon)) }
    return parseName(name)
  }
  if (name[0] === '#') return { kind: 'tag', tag: unescapeName(name.slice(1)) }
  const [, level, partition] = /^!(all|ns)(\{\d+\}|)(?::|$)/.exec(name) ?? []
  if (level === undefined) return { kind: 'other' }
  return { kind: 'scope', namespace: level === 'ns' ? unescapeName(name.slice(colon + 1)) : undefined, partition }
}

/** The form that is the same on every topology. Nothing for the token of the whole cache. */
export function unpartitioned(name: string): string | undefined {
  const named = name[0] === '!' ? parseName(name) : undefined
  if (named?.kind !== 'scope') return name
  return named.namespace === undefined ? undefined : namespaceName(named.namespace, '')
}

/** The tag that stands for an entry in the values built from it. */
export const partName = (entry: string): string => `^${entry}`
export const isPartName = (name: string): boolean => name[0] === '^'
/** What the names in the namespace of this entry or part start with. */
export const stemOf = (name: string): string => name.slice(isPartName(name) ? 1 : 0, name.indexOf(':') + 1)

export const groupName = (id: string): string => `&${id}`
export const isGroupName = (name: string): boolean => name[0] === '&'
/** The key that holds a group's list. */
export const listName = (group: string): string => `!group:${group.slice(1)}`

/** A tag that is invalidated with every other. It exists only in a node's memory, and so does what has it. */
export const ANY_TAG = '*'

/** The namespaces whose `clear` also covers this one: `a` and `a/b` for `a/b/c`. */
export function ancestorsOf(namespace: string): string[] {
  return Array.from(namespace.matchAll(/(?!^)\//g), ({ index }) => namespace.slice(0, index))
}

/** Whether the `clear` of `outer` covers this namespace. */
export const isInside = (namespace: string, outer: string): boolean =>
  outer === '' || namespace === outer || namespace.startsWith(`${outer}/`)
