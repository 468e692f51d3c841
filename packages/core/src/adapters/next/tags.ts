/*
 * Next's tags, and the names that the cache knows them by. A page gets the tags of all the data in it, also in the files
 * of a build. So what a read through the cache depended on travels as tags too.
 */
import { tagName } from '../../shared/names.ts'
import { storedKey } from '../keyv/entries.ts'

const READ_TAG = '_TL_'
const NAME_TAG = `${READ_TAG}name:`
const UNTIL_TAG = `${READ_TAG}until:`
const DATA_TAG = `${READ_TAG}data:`
const BEGAN_TAG = `${READ_TAG}began:`
const NAME_OF_A_READ = /^(#|\^@|!ns:)/
/** What Next 16 makes of the characters that a header cannot hold. */
const ESCAPES = /(?:%(?:0[0-8A-F]|1[0-9A-F]|7F|[89A-F][0-9A-F]))+/g

/** Next's keys and tags hold any text, at any length. Those that start with NUL stand for what a cache refuses. */
export function toKey(text: string): string {
  const isRefused = text.startsWith('\0') || text.includes('[object ')
  return storedKey(isRefused ? `\0${Buffer.from(text, 'utf16le').toString('base64url')}` : text)
}

/** The cache's tags for Next's. Nothing shows whether the app wrote `Malmö` or `Malm%C3%B6`, so it is both. */
export function toCacheTags(tags: readonly string[]): string[] {
  const spellings = tags.flatMap((tag) => [tag, tag.replace(ESCAPES, unescapeRun)])
  return [...new Set(spellings)].map(toKey)
}

function unescapeRun(run: string): string {
  const text = Buffer.from(run.replaceAll('%', ''), 'hex').toString()
  return encodeURIComponent(text) === run ? text : run
}

const isReadTag = (tag: string): boolean => tag.startsWith(READ_TAG)
const isUntilTag = (tag: string): boolean => tag.startsWith(UNTIL_TAG)
const isDataTag = (tag: string): boolean => tag.startsWith(DATA_TAG)
export const isBeganTag = (tag: string): boolean => tag.startsWith(BEGAN_TAG)
export const isLasting = (tag: string): boolean => !isUntilTag(tag) && !isBeganTag(tag)

/** Next's soft tags, without those that reads.ts has put among them. */
export const routeTags = (softTags: readonly string[] = []): string[] => softTags.filter((tag) => !isReadTag(tag))

export const tagOfName = (name: string): string => NAME_TAG + Buffer.from(name).toString('base64url')
/** What has this tag is stale from `time` on. */
export const tagOfDeadline = (time: number): string => UNTIL_TAG + Math.floor(time)

/** Next lets a render join a read of `'use cache'` that is under way. This tells it that it began no later than that. */
export const tagOfBeginning = (time: number): string => BEGAN_TAG + time
export const beginningOf = (tags: readonly string[], ownTime: number): number =>
  tags.filter(isBeganTag).reduce((time, tag) => Math.min(time, Number(tag.slice(BEGAN_TAG.length)) || 0), ownTime)

/** Tells a page which `'use cache'` entry it holds. Nothing invalidates it. */
export const tagOfData = (id: string): string => DATA_TAG + id
export const dataIdsIn = (tags: readonly string[]): string[] =>
  tags.filter(isDataTag).map((tag) => tag.slice(DATA_TAG.length))

/** Next joins a page's tags with commas, so a tag that has one needs another form to arrive whole. */
export const withoutCommas = (tags: readonly string[]): string[] =>
  toCacheTags(tags.filter((tag) => tag.includes(','))).map((tag) => tagOfName(tagName(tag)))

/** What an entry depends on. */
export interface Dependencies {
  /** The cache's tags. */
  readonly tags: readonly string[]
  /** The tags that stand for reads through the cache, as Next has them. */
  readonly reads?: readonly string[]
  readonly staleAt?: number
}

export function toDependencies(nextTags: readonly string[]): Dependencies {
  const deadlines = nextTags.filter(isUntilTag).map((tag) => Number(tag.slice(UNTIL_TAG.length)) || 0)
  return {
    tags: toCacheTags(nextTags.filter((tag) => !isReadTag(tag))),
    reads: [...new Set(nextTags.filter((tag) => isReadTag(tag) && !isDataTag(tag) && !isBeganTag(tag)))],
    staleAt: deadlines.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY),
  }
}

export function namesOf({ tags, reads = [] }: Dependencies): string[] {
  const read = reads
    .filter((tag) => tag.startsWith(NAME_TAG))
    .map((tag) => Buffer.from(tag.slice(NAME_TAG.length), 'base64url').toString())
  return [...tags.map(tagName), ...read.filter((name) => NAME_OF_A_READ.test(name))]
}
