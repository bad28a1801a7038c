// Carries what the provider counted for each request to the engine's ledger.
/** @import {Event, EventInfo, Provider} from './opencode.js' */
/** @import {Sidecar} from '../shared/sidecar.js' */

export class Usage {
  /** Each session that is at work, with the answer that it is getting. @type {Map<string, EventInfo | undefined>} */
  #working = new Map()
  #engine
  #cwd
  #providers

  /** @param {Sidecar} engine @param {string} cwd @param {() => Provider[] | undefined} providers */
  constructor(engine, cwd, providers) {
    this.#engine = engine
    this.#cwd = cwd
    this.#providers = providers
  }

  /** A fork announces the messages that it copies as if they were new. It is not at work then. @param {Event} event */
  hear({ type, properties: { sessionID: session = '', status, info, part } }) {
    if (type === 'session.status' && status?.type === 'idle') this.#working.delete(session)
    else if (type === 'session.status') this.#working.set(session, this.#working.get(session))
    else if (info?.role === 'assistant' && this.#working.has(session)) this.#working.set(session, info)

    const answer = this.#working.get(session)
    if (type !== 'message.part.updated' || part?.type !== 'step-finish' || !answer) return
    const { providerID: provider, modelID: model = '', summary } = answer
    const prices = this.#providers()?.find(({ id }) => id === provider)?.models[model]?.cost
    const usage = { session, cwd: this.#cwd, provider, model, usage: part, prices, aside: summary === true }
    // A request that is missing from the ledger must not disturb the conversation.
    this.#engine.request('usage', usage).catch(() => {})
  }
}
