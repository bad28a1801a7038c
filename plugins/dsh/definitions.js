// Sends the model the definitions that the engine abridges, and hands the rest over before such a tool runs.
/** @import {Agent, Assembly, Context, Execution, Session} from './dsh.js' */
/** @import {Sidecar} from './sidecar.js' */
import { Abridger } from './abridger.js'
import { conversationOf, visibleResults } from './surface.js'
import { eventAt, spillPolicy } from './versions.js'

/** dsh names the section of the prompt that explains a tool after that tool. */
const TOOL_SECTION = 'tool:'

/** @param {Context} ctx @param {Sidecar} engine @param {(message: string) => void} notify */
export function handleDefinitions(ctx, engine, notify) {
  /** @type {WeakMap<Session, Abridger>} */
  const abridgers = new WeakMap()

  /** @param {Assembly} assembly @param {Agent} agent @returns {Promise<Assembly>} */
  async function abridge(assembly, { session }) {
    // Later versions of dsh have no tools here, and defer definitions themselves.
    if (!assembly.tools || assembly.tools.some(tool => tool.deferLoading)) return assembly
    const abridger = abridgers.get(session) ?? new Abridger(engine)
    abridgers.set(session, abridger)
    const conversation = conversationOf(session)
    const { stubs, dropSections, prompt } = await abridger.abridge({
      ...conversation,
      continues: conversation.fork ? conversation.parent : undefined,
      begun: session.requestHeader() !== undefined,
      tools: assembly.tools,
      // A section with a variable in it is only a template so far, and cannot be handed over.
      sections: assembly.sections
        .filter(({ name, text }) => name.startsWith(TOOL_SECTION) && !text.includes('{{'))
        .map(({ name, text }) => ({ name: name.slice(TOOL_SECTION.length), text })),
    })
    if (stubs.length === 0) return assembly
    const dropped = dropSections.map(name => TOOL_SECTION + name)
    const sections = assembly.sections.map(part => (dropped.includes(part.name) ? { ...part, text: '' } : part))
    return {
      ...assembly,
      tools: assembly.tools.map(tool => ({ ...tool, ...stubs.find(stub => stub.name === tool.name) })),
      sections: [...sections, { name: 'thresh:definitions', text: prompt }],
    }
  }

  /** @param {Execution} exec */
  async function handOver({ name, agent }) {
    const abridger = agent && abridgers.get(agent.session)
    // A tool that has been restricted since the request is dsh's to refuse.
    if (!abridger || !ctx.tools.get(name, agent)) return undefined
    return abridger.handOver({ name, details: { spill: spillPolicy(ctx) } }, () => resultsRead(agent.session))
  }

  /** An error in either listener would end the user's turn. @param {unknown} error */
  const complain = error => notify(`thresh: cannot abridge definitions in this version of dsh: ${error}`)

  // Prepended, so that it sees the list as every other plugin has left it.
  ctx.on(
    'system-prompt/assemble',
    async (_assembly, { agent }, next) => {
      const assembly = await next()
      if (!agent) return assembly
      return (await abridge(assembly, agent).catch(complain)) ?? assembly
    },
    { prepend: true },
  )

  // Prepended, so that it can let any other plugin's denial stand.
  ctx.on(
    'tools/pre-execute',
    async (exec, next) => {
      const decision = await next()
      if (decision.kind === 'deny') return decision
      const reason = await handOver(exec).catch(complain)
      return reason ? { kind: 'deny', reason } : decision
    },
    { prepend: true },
  )
}

/** The results that were in the request which the model has just answered. @param {Session} session */
function resultsRead(session) {
  const { nodes } = session.surface
  const answer = nodes.findLastIndex(seq => eventAt(session, seq)?.type === 'assistant/message')
  const unread = new Set(nodes.slice(answer + 1))
  return visibleResults(session)
    .filter(({ event }) => !unread.has(event.seq))
    .map(({ text }) => text)
}
