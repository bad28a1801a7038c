// Reads OpenCode's calls, results and messages.
/** @import {Agent, Call, Message, Model, Provider, Result} from './opencode.js' */
/** @import {Shown} from '../shared/engine.js' */
import { roughTokens } from '../shared/engine.js'

/** @param {Call} call @param {Result} result @param {string} output */
export function resultOf({ tool: name, args: input }, { metadata, content }, output) {
  const details = content ? { mcp: true } : { exit: metadata?.exit, outputPath: metadata?.outputPath }
  return { name, input, output, details }
}

/** OpenCode shows an embedded resource's text like any other. @param {NonNullable<Result['content']>} content */
export function blocksOf(content) {
  return content.map(block => (block.resource?.text ? { type: 'text', text: block.resource.text } : block))
}

/** The results that thresh has seen and the model still sees. @param {Message[]} messages */
export function resultsIn(messages) {
  return messages
    .flatMap(message => message.parts)
    .flatMap(({ state }) => {
      if (!state?.metadata?.thresh || state.output === undefined || state.time?.compacted) return []
      /** @type {Shown['replace']} */
      const replace = text => {
        state.output = text
      }
      return { ...state.metadata.thresh, text: state.output, replace }
    })
}

/** The provider's count for the last request, and a guess at what has come since. @param {Message[]} messages */
export function sizeOf(messages) {
  // A summary's count is of the conversation that it replaced.
  const summary = messages.findLast(({ info }) => info.summary === true)?.info.time.created ?? 0
  const at = messages.findLastIndex(({ info }) => info.tokens?.output && info.time.created > summary)
  const { tokens: used, time } = messages[at]?.info ?? {}
  const since = messages.slice(Math.max(at, 0)).flatMap(message => message.parts)
  return {
    tokens:
      (used ? used.input + used.output + used.cache.read + used.cache.write : 0) +
      roughTokens(since.map(part => part.state?.output ?? part.text ?? '').join('')),
    idleMs: time && Date.now() - time.created,
  }
}

/** What OpenCode knows of a model. Its id may be an alias that the user chose, so the API's own is passed on.
 * @param {Model} model @param {Provider[] | undefined} providers */
export function termsOf({ providerID, modelID }, providers) {
  const { api, limit, cost } = providers?.find(({ id }) => id === providerID)?.models[modelID] ?? {}
  const window = limit?.context ?? 0
  return { provider: providerID, model: api?.id ?? modelID, api: api?.npm, window, details: { cost } }
}

/** Whether OpenCode hides a tool from an agent: the last rule that names it denies it outright.
 * @param {Pick<Agent, 'permission'>} agent @param {string} tool */
export function hides(agent, tool) {
  const rule = agent.permission.findLast(({ permission }) => {
    const pattern = permission
      .replace(/[^\w*?]/g, '\\$&')
      .replaceAll('*', '.*')
      .replaceAll('?', '.')
    return new RegExp(`^${pattern}$`).test(tool)
  })
  return rule?.action === 'deny' && rule.pattern === '*'
}
