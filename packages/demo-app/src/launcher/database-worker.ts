// The embedded PostgreSQL. It has a thread of its own, so its queries do not hold up the shared port.
import { parentPort } from 'node:worker_threads'
import { PGlite } from '@electric-sql/pglite'
import { PGLiteSocketServer } from '@electric-sql/pglite-socket'

void PGlite.create().then(async (db) => {
  const server = new PGLiteSocketServer({ db, host: '127.0.0.1', port: 0, maxConnections: 1000 })
  await server.start()
  parentPort?.postMessage(`postgres://postgres@${server.getServerConn()}/postgres`)
})
