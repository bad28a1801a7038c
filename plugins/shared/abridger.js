// One conversation's abridged definitions. It knows no agent host, and holds what is needed while the engine is down.
/** @import {Conversation, Sidecar} from './sidecar.js' */

/**
 * @typedef {{name: string, description: string, parameters?: object}} Tool
 * @typedef {{name: string, text: string}} Section
 * @typedef {{tools: Tool[], sections?: Section[], continues?: string, begun?: boolean}} Offer
 * @typedef {{stubs: Tool[], dropSections: string[], prompt: string, sign: string}} Abridgement
 */

/** @type {Abridgement} */
const NOTHING = { stubs: [], dropSections: [], prompt: '', sign: '' }

export class Abridger {
  #engine
  /** @type {(Conversation & Offer) | undefined} */
  #offer
  #abridgement = NOTHING

  /** @param {Sidecar} engine */
  constructor(engine) {
    this.#engine = engine
  }

  /**
   * Asks how to change the tools of the coming request. If the engine does not answer, its last answer stands
   * for the tools that it knew, because another list would forfeit the provider's cache.
   * @param {Conversation & Offer} offer @returns {Promise<Abridgement>}
   */
  async abridge(offer) {
    const fallback = () => {
      const known = new Set(this.#offer?.tools.map(tool => JSON.stringify(tool)))
      return offer.tools.every(tool => known.has(JSON.stringify(tool))) ? this.#abridgement : NOTHING
    }
    this.#abridgement = await this.#engine.request('definitions', offer).catch(fallback)
    this.#offer = offer
    return this.#abridgement
  }

  /** @param {string[]} results */
  handOversIn(results) {
    const { sign } = this.#abridgement
    return sign ? results.filter(text => text.includes(sign)) : []
  }

  /**
   * Returns what the model must read in place of a call's result, or undefined if the call may run.
   * @param {{name: string, details?: object}} call
   * @param {() => string[]} resultsRead The results in the request that the model answered with this call.
   * @returns {Promise<string | undefined>}
   */
  async handOver(call, resultsRead) {
    if (!this.#offer) return undefined
    const { session, cwd, tools, sections } = this.#offer
    const { stubs, dropSections, sign } = this.#abridgement
    const isAbridged = stubs.some(stub => stub.name === call.name)
    const inView = isAbridged ? this.handOversIn(resultsRead()) : []
    const ask = () => this.#engine.request('handOver', { session, cwd, ...call, inView })
    try {
      const answer = await ask()
      if (answer.known) return answer.deny
      // The engine has restarted since the request.
      await this.#engine.request('definitions', this.#offer)
      return (await ask()).deny
    } catch {
      const heading = `## ${call.name}\n`
      if (!isAbridged || inView.some(text => text.includes(heading))) return undefined
      const definition = JSON.stringify(tools.find(tool => tool.name === call.name))
      const notes = sections?.filter(({ name }) => dropSections.includes(name)).map(({ text }) => text) ?? []
      const opening = `Not run yet: read this, and call again.\n${sign}]\n${heading}${definition}`
      return [opening, ...notes].join('\n\n')
    }
  }
}
