// Sends the model the definitions that the engine abridges, and hands the rest over before such a tool runs.
// OpenCode shows a plugin its own tools and those of other plugins, one at a time, and never an MCP server's.
/** @import {Agent, Client, Definition, Event, Message, Part, Rules} from './opencode.js' */
/** @import {Tool} from '../shared/abridger.js' */
/** @import {Sidecar} from '../shared/sidecar.js' */
import { Abridger } from '../shared/abridger.js'
import { hides } from './formats.js'

/** OpenCode defines this tool for its own use, and never offers it. */
const NEVER_OFFERED = 'invalid'

/** One conversation's tools. */
class ToolList {
  /** What to add to the system prompt. */
  prompt = ''
  /** @type {Map<string, {whole: Tool, stub?: Tool}>} */
  #tools = new Map()
  /** The hand-overs in the last request. @type {string[]} */
  #inView = []
  #sessionRules
  #abridger
  #origin

  /**
   * @param {Sidecar} engine @param {{session: string, cwd: string, continues?: string, begun: boolean}} origin
   * @param {Rules} sessionRules
   */
  constructor(engine, origin, sessionRules) {
    this.#sessionRules = sessionRules
    this.#abridger = new Abridger(engine)
    this.#origin = origin
  }

  /** @param {Tool} whole */
  async stubOf(whole) {
    if (JSON.stringify(whole) !== JSON.stringify(this.#tools.get(whole.name)?.whole)) {
      this.#tools.set(whole.name, { whole })
      const { stubs } = await this.#abridge(() => true)
      this.#tools.set(whole.name, { whole, stub: stubs.find(({ name }) => name === whole.name) })
    }
    return this.#tools.get(whole.name)?.stub
  }

  /** Tells the engine which of the tools the coming request really has. @param {Agent | undefined} agent */
  async offerTo(agent) {
    const rules = { permission: [...(agent?.permission ?? []), ...this.#sessionRules] }
    this.prompt = (await this.#abridge(name => !hides(rules, name))).prompt
  }

  /** @param {Message[]} messages */
  noteRequest(messages) {
    const results = messages
      .flatMap(message => message.parts)
      .flatMap(({ state }) => (state?.time?.compacted ? [] : (state?.error ?? state?.output ?? [])))
    this.#inView = this.#abridger.handOversIn(results)
  }

  /** @param {string} name */
  handOver(name) {
    return this.#abridger.handOver({ name }, () => this.#inView)
  }

  /** @param {(name: string) => boolean} isOffered */
  #abridge(isOffered) {
    const tools = [...this.#tools.values()].map(({ whole }) => whole).filter(({ name }) => isOffered(name))
    return this.#abridger.abridge({ ...this.#origin, tools })
  }
}

export class Definitions {
  /** @type {Map<string, Promise<ToolList>>} */
  #lists = new Map()
  /** The session whose request is being put together. OpenCode does not say so when it asks for a definition. */
  #asking = ''
  #engine
  #client
  #cwd

  /** @param {Sidecar} engine @param {Client} client @param {string} cwd */
  constructor(engine, client, cwd) {
    this.#engine = engine
    this.#client = client
    this.#cwd = cwd
  }

  /** @param {Event} event */
  hear({ type, properties: { info } }) {
    // OpenCode makes an empty answer just before it asks for the definitions.
    if (type === 'message.updated' && info?.role === 'assistant' && !info.finish && !info.time?.completed) {
      this.#asking = info.sessionID ?? ''
    }
  }

  /** Signs a user's message. A fork copies it, and has no other link to its source.
   * @param {string} session @param {Part[]} parts */
  sign(session, parts) {
    const part = parts.find(({ type }) => type === 'text')
    if (part) part.metadata = { ...part.metadata, thresh: { session } }
  }

  /** @param {string} name @param {Definition} definition */
  async abridge(name, definition) {
    if (!this.#asking || name === NEVER_OFFERED) return
    const list = await this.#listOf(this.#asking)
    // Most built-in tools have no JSON Schema here, so only their description is abridged.
    const stub = await list.stubOf({ name, description: definition.description, parameters: definition.jsonSchema })
    if (!stub) return
    definition.description = stub.description
    if (stub.parameters) definition.jsonSchema = stub.parameters
  }

  /** Returns a session's list, if OpenCode has asked for its definitions. @param {string | undefined} session */
  of(session) {
    return this.#lists.get(session ?? '')?.catch(() => undefined)
  }

  /** @param {string} session */
  #listOf(session) {
    const list = this.#lists.get(session) ?? this.#newList(session)
    this.#lists.set(session, list)
    return list
  }

  /** @param {string} session */
  async #newList(session) {
    const { data: about } = await this.#client.session.get({ path: { id: session } })
    const { data: messages = [] } = await this.#client.session.messages({ path: { id: session } })
    const signers = messages.flatMap(message => message.parts).map(part => part.metadata?.thresh?.session)
    // A subagent keeps its parent's list, so that it does not matter which of the two is asking.
    const continues = about?.parentID ?? signers.findLast(signer => signer && signer !== session)
    const begun = messages.some(({ info }) => info.role === 'assistant' && info.time.completed)
    return new ToolList(this.#engine, { session, cwd: this.#cwd, continues, begun }, about?.permission ?? [])
  }
}
