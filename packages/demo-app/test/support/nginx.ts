import { spawn } from 'node:child_process'
import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { adopt, findProgram, reservePort } from '@tierline/testkit'
import dns from 'dns-packet'
import { ROOT } from './image.ts'

/** Real nginx on the deployed configuration. A small DNS server stands in for compose's, and gives `addresses()`. */
export async function startNginx(dir, replicaPort, addresses) {
  const resolver = createSocket('udp4').on('message', (query, from) => {
    const { id, questions } = dns.decode(query)
    const answers = addresses().map((data) => ({ type: 'A', name: questions[0].name, ttl: 600, data }))
    resolver.send(dns.encode({ type: 'response', id, questions, answers }), from.port, from.address)
  })
  await once(resolver.bind(0, '127.0.0.1'), 'listening')

  const { port, release } = await reservePort()
  const variables = {
    LISTEN: `127.0.0.1:${port}`,
    DNS_SERVER: `127.0.0.1:${resolver.address().port}`,
    REPLICAS: `app:${replicaPort}`,
  }
  const template = readFileSync(join(ROOT, 'deploy/nginx.conf.template'), 'utf8')
  const folders = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${name};`)
  writeFileSync(
    join(dir, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; error_log stderr crit; events {}
     http { access_log off; ${folders.join(' ')}\n${template.replace(/\$\{(\w+)\}/g, (_, name) => variables[name])} }`,
  )
  const program = findProgram('nginx')
  if (!program) throw new Error('nginx was not found. scripts/test installs it.')
  const nginx = spawn(program, ['-p', dir, '-c', 'nginx.conf', '-e', 'stderr'], { stdio: 'inherit' })
  const exited = adopt(nginx)
  return {
    url: `http://127.0.0.1:${port}`,
    variables: Object.keys(variables),
    async stop() {
      nginx.kill('SIGKILL')
      await exited
      resolver.close()
      release()
    },
  }
}
