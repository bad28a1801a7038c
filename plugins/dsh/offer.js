// Offers the model the tools and the prompt that the engine describes.
/** @import {Context, Dispose, Execution} from './dsh.js' */
/** @import {Description, Sidecar, Tool} from './sidecar.js' */
import { conversationOf, textBlocks } from './surface.js'
import { heedsChangedArguments, spillPolicy } from './versions.js'

/** Just after dsh's own notes on its tools. */
const PROMPT_ORDER = 150
const SECTION = 'thresh'

export class Offer {
  /** @type {Description | undefined} */
  description
  /** @type {Dispose[]} */
  #registrations = []
  #ctx
  #engine

  /** @param {Context} ctx @param {Sidecar} engine */
  constructor(ctx, engine) {
    this.#ctx = ctx
    this.#engine = engine
    // Only a session shows whether an edit may quote a mask. Until one does, the prompt says that it may not.
    ctx.on('system-prompt/assemble', async (_assembly, { agent }, next) => {
      const assembly = await next()
      const text = this.description?.prompt
      if (!text || !agent?.session || !heedsChangedArguments(agent.session)) return assembly
      const sections = assembly.sections.map(section => (section.name === SECTION ? { ...section, text } : section))
      return { ...assembly, sections }
    })
  }

  /** An engine that does not answer leaves the offer as it is: a changed tool list forfeits the provider's cache. */
  async refresh() {
    const description = await this.#engine.describe()
    if (!description || JSON.stringify(description) === JSON.stringify(this.description)) return
    this.description = description
    for (const dispose of this.#registrations.splice(0)) dispose()
    const section = { name: SECTION, order: PROMPT_ORDER, text: description.refusingPrompt ?? description.prompt ?? '' }
    this.#registrations.push(this.#ctx.systemPrompt.section(section))
    for (const tool of description.tools) this.#registrations.push(this.#ctx.tools.register(this.#define(tool)))
  }

  /** @param {Tool} tool */
  #define(tool) {
    return {
      ...tool,
      output: {
        schema: { type: 'string' },
        render: (/** @type {unknown} */ _input, /** @type {string} */ text) => textBlocks(text),
      },
      /** @param {unknown} input @param {Execution} exec */
      execute: async (input, { agent }) => {
        if (!agent) throw new Error(`${tool.name} works only inside a conversation`)
        const reply = await this.#engine.call({
          ...conversationOf(agent.session),
          name: tool.name,
          arguments: input,
          details: { spill: spillPolicy(this.#ctx) },
        })
        if (reply.isError) throw new Error(reply.text)
        return reply.text
      },
    }
  }
}
