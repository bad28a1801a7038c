// Tells the engine what the model is about to see, and applies its evictions.
/** @import {Context, Session} from './dsh.js' */
/** @import {Sidecar} from './sidecar.js' */
import { conversationOf, idleMs, textBlocks, visibleResults } from './surface.js'
import { replaceResult, spillPolicy } from './versions.js'

/** @param {Context} ctx @param {Sidecar} engine @param {(message: string) => void} notify */
export function handleSteps(ctx, engine, notify) {
  /** @param {Session} session @param {boolean} repair */
  async function step(session, repair) {
    // An error here would end the user's turn. A replacement that failed shows in the next step's sums.
    try {
      const visible = visibleResults(session)
      const { provider, model, contextWindow } = session.requestContext() ?? {}
      const replacements = await engine.step({
        ...conversationOf(session),
        tokens: Math.round(ctx.tokenMeter.measure(session).totalTokens),
        window: contextWindow ?? 0,
        provider,
        model,
        idleMs: idleMs(session),
        visible: visible.map(({ id, sum }) => ({ id, sum })),
        repair,
        details: { spill: spillPolicy(ctx), maxTokens: session.requestHeader()?.config.maxTokens },
      })
      const texts = new Map(replacements.map(({ id, text }) => [id, text]))
      for (const { id, event } of visible) {
        const text = texts.get(id)
        if (text !== undefined) replaceResult(ctx, session, event, textBlocks(text))
      }
    } catch (error) {
      notify(`thresh: cannot evict in this version of dsh: ${error}`)
    }
  }

  /** Runs dsh's own listeners, which may compact away text that other results refer to.
   * @param {Session} session @param {() => Promise<unknown>} next */
  async function repairAfter(session, next) {
    const generation = session.surface.replaceGeneration
    const outcome = await next()
    if (session.surface.replaceGeneration !== generation) await step(session, true)
    return outcome
  }

  // Prepended, so that eviction frees room before dsh's lossy compaction looks at the pressure.
  ctx.on(
    'agent/pre-step',
    async ({ agent }, next) => {
      await step(agent.session, false)
      return repairAfter(agent.session, next)
    },
    { prepend: true },
  )
  // When the provider reports an overflow, dsh compacts and retries with no new step.
  ctx.on('agent/request-error', ({ agent }, next) => repairAfter(agent.session, next), { prepend: true })
}
