// An MCP server whose two tools are described at length, as many are.
import { readFileSync, writeFileSync } from 'node:fs'
import { createInterface } from 'node:readline'

const ADVICE =
  'A note is plain text in UTF-8, of any length. Keep one subject to a note, and start it with a title, so that a ' +
  'later reader can tell what it is about. Never keep a password in one, since everyone on the team can read them.'
const path = { type: 'string', description: 'The absolute path of the note, in a folder that already exists' }
const text = { type: 'string', description: 'All that the note will hold; it replaces what was there' }

const tool = (name, description, properties) => ({
  name,
  description: `${description} ${ADVICE}`,
  inputSchema: { type: 'object', properties, required: Object.keys(properties) },
})

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'notes', version: '1' },
  }),
  'tools/list': () => ({
    tools: [tool('save', 'Saves a note.', { path, text }), tool('load', 'Loads a note.', { path })],
  }),
  'tools/call'({ name, arguments: note }) {
    if (name === 'save') writeFileSync(note.path, note.text)
    return { content: [{ type: 'text', text: readFileSync(note.path, 'utf8') }] }
  },
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: methods[method]?.(params) ?? {} }))
}
