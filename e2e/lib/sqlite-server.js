// An MCP server for a SQLite database. Like the common ones, it answers a query with its rows as indented JSON.
import { createInterface } from 'node:readline'
import { DatabaseSync } from 'node:sqlite'

const database = new DatabaseSync(process.argv[2], { readOnly: true })
const inputSchema = { type: 'object', properties: { sql: { type: 'string' } } }
const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'sqlite', version: '1' },
  }),
  'tools/list': () => ({ tools: [{ name: 'read_query', description: 'Run a query', inputSchema }] }),
  'tools/call': ({ arguments: { sql } }) => ({
    content: [{ type: 'text', text: JSON.stringify(database.prepare(sql).all(), null, 2) }],
  }),
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  const answer = methods[method]
    ? { result: methods[method](params) }
    : { error: { code: -32601, message: 'No such method' } }
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }))
}
