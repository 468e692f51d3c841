import { request } from 'undici'

/** One request, with any headers, `host` included. An object as `body` is sent as JSON. */
export async function send(url, { method = 'GET', headers = {}, body = undefined, dispatcher = undefined } = {}) {
  const reply = await request(url, {
    method,
    dispatcher,
    headers: { ...(body !== undefined && { 'content-type': 'application/json' }), ...headers },
    body: typeof body === 'object' ? JSON.stringify(body) : body,
  })
  const text = await reply.body.text()
  const isJson = String(reply.headers['content-type']).includes('json')
  return { status: reply.statusCode, headers: reply.headers, body: isJson ? JSON.parse(text) : text }
}
