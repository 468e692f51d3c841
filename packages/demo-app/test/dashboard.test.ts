import { findProgram } from '@tierline/testkit'
import { type Browser, chromium, type Page } from 'playwright-core'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { type Demo, startDemo } from '../src/index.ts'
import { send } from './support/http.ts'

const PATIENT = { timeout: 15_000 }
let demo: Demo
let browser: Browser
let page: Page
const complaints = []
const origins = new Set()

beforeAll(async () => {
  const executablePath = findProgram('chromium', 'chromium-browser', 'google-chrome')
  if (!executablePath) throw new Error('Chromium was not found. scripts/test installs it.')
  demo = await startDemo()
  browser = await chromium.launch({ executablePath })
  page = await browser.newPage({ viewport: { width: 1280, height: 900 }, reducedMotion: 'reduce' })
  page.on('pageerror', (error) => complaints.push(error.message))
  page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()))
  page.on('request', (request) => origins.add(new URL(request.url()).origin))
  await page.goto(demo.url)
})
afterAll(async () => {
  await browser?.close()
  await demo?.stop()
})

const texts = (selector) => () => page.locator(selector).allTextContents()

test("the page's own traffic reaches every replica, and shows in the charts and cards", async () => {
  const healthy = expect.stringMatching(/L1[1-9]\d* entries.*Busconfirmed.*Breakerclosed/)
  await expect.poll(texts('.replica'), PATIENT).toEqual([healthy, healthy, healthy])
  await expect
    .poll(texts('.legend'), PATIENT)
    .toEqual([
      expect.stringMatching(/L1 [1-9].*Origin [1-9]/),
      expect.stringMatching(/Queries [1-9]/),
      expect.stringMatching(/p99 <?[\d.]*[1-9]/),
    ])
  expect(await page.locator('canvas').count()).toBe(3)
  expect(await page.textContent('.redis')).toMatch(/[\d.]+ MiBof 256 MiB/)
  await page.getByLabel('Send traffic').uncheck()
})

test('each replica drops an edited shop, and its name stays text', async () => {
  const name = '<img src=x> & <b>Sons</b>'
  await page.getByLabel('New name').fill(name)
  await page.getByRole('button', { name: 'Save' }).click()
  await expect.poll(texts('.drop'), PATIENT).toEqual(Array(3).fill(expect.stringMatching(/^Dropped <?[\d.]+ ms/)))
  const heldAfterReading = async () => {
    for (const { url } of demo.replicas()) await send(`${url}/shops/1`)
    return texts('.holds')()
  }
  await expect.poll(heldAfterReading, PATIENT).toEqual([name, name, name])
})

async function runDrill(name, meanwhile = async () => {}) {
  const reply = page.waitForResponse(`**/api/drills/${name}`, { timeout: 50_000 })
  await page.locator(`#${name} button`).click()
  await meanwhile()
  const report = await (await reply).json()
  expect(report.passed, JSON.stringify(report, null, 1)).toBe(true)
  expect(await page.textContent(`#${name} .verdict`)).toBe('Tierline kept its promise')
  // The checks can fail: plain cache-aside is held to the same ones.
  expect(await page.locator(`#${name} td.bad`).count()).toBeGreaterThan(0)
  return report.sides.map(({ figures }) => figures)
}

test('drill: a flood of missing ids', async () => {
  const [plain, tierline] = await runDrill('missing-ids')
  expect([plain.reads, tierline.reads, plain.queries]).toEqual([3300, 3300, 3000])
})

test('drill: a hot key expires, and no second drill starts meanwhile', async () => {
  const [plain, mutex, logical] = await runDrill('hot-key', async () => {
    await page.locator('.note', { hasText: 'A hot key expires' }).first().waitFor()
    expect((await send(`${demo.url}/api/drills/lost-bus`, { method: 'POST' })).status).toBe(409)
  })
  expect(plain.queries).toBeGreaterThanOrEqual(100)
  expect([mutex.queries, logical.queries, logical.waitedForDatabase]).toEqual([1, 1, 0])
})

test('drill: a warmed batch expires together', async () => {
  const [plain, tierline] = await runDrill('batch-expiry')
  expect(tierline.queries).toBeGreaterThan(150)
  expect(plain.peakQueriesAtOnce).toBeGreaterThan(5 * tierline.peakQueriesAtOnce)
})

test('drill: Redis dies and returns, and the cards show it', { timeout: 60_000 }, async () => {
  const [plain, tierline] = await runDrill('redis-dies', async () => {
    await expect.poll(texts('.redis .state'), PATIENT).toEqual(['down'])
    await expect.poll(texts('.replica'), PATIENT).toContainEqual(expect.stringMatching(/unconfirmed.*Breakeropen/))
  })
  expect(plain.queries).toBeGreaterThan(3 * tierline.queries)
})

test.each(['slow-read', 'lagging-replica', 'lost-bus'])('drill: %s', async (name) => {
  const [plain] = await runDrill(name)
  expect(plain.staleness.overBound).toBeGreaterThan(0)
})

test('the page fits a phone, loads nothing from outside, and has logged no error', async () => {
  await page.setViewportSize({ width: 360, height: 740 })
  await expect.poll(() => page.evaluate('document.documentElement.scrollWidth'), PATIENT).toBe(360)
  expect([...origins]).toEqual([demo.url])
  expect(complaints).toEqual([])
})
