// Carries each tool call and its result to the engine.
/** @import {Context, Decision, Execution, Result} from './dsh.js' */
/** @import {Call, Sidecar} from './sidecar.js' */
import { callOf, fullOutput } from './formats.js'
import { conversationOf, pendingResultId, textBlocks, textOf } from './surface.js'
import { maskValue } from './values.js'
import { heedsChangedArguments, spillPolicy } from './versions.js'

/** @typedef {Execution['arguments']} Arguments */

/**
 * @param {Context} ctx @param {Sidecar} engine
 * @param {(message: string) => void} notify
 */
export function handleResults(ctx, engine, notify) {
  /** The calls that each running Code Mode program has made. @type {Map<symbol, Call[]>} */
  const programs = new Map()

  /** The arguments, with real values for their masks, of the calls about to run. @type {WeakMap<object, Arguments>} */
  const restored = new WeakMap()

  /** @template T @param {Execution} exec @param {T} value */
  function masked(exec, value) {
    const conversation = exec.agent && conversationOf(exec.agent.session)
    return maskValue(value, texts => engine.mask({ ...conversation, ...callOf(exec), texts }))
  }

  ctx.on('tools/pre-execute', async (exec, next) => {
    const session = exec.agent?.session
    if (!session) return next()
    const restores = heedsChangedArguments(session)
    const { deny, input } = await engine.check({ ...conversationOf(session), ...callOf(exec), restores })
    if (deny) return { kind: 'deny', reason: deny }
    if (input) restored.set(exec, input)
    return next()
  })

  /** Only the tool sees restored arguments. @param {Execution} exec @param {() => Promise<Result>} run */
  async function execute(exec, run) {
    const [quoted, real] = [exec.arguments, restored.get(exec)]
    if (!real) return run()
    exec.arguments = real
    try {
      return await run()
    } finally {
      exec.arguments = quoted
    }
  }

  ctx.on('tools/execute', async (exec, next) => {
    const result = await execute(exec, next)
    // A program works with true values. Its own result is masked like any other.
    if (exec.parent) return result
    if (result.isError) return masked(exec, result)
    const value = await masked(exec, result.value)
    return value === result.value ? result : { ...result, value }
  })

  /** @param {Execution} exec @param {Result} result @param {Decision} decision @returns {Promise<Decision>} */
  async function shorten(exec, result, decision) {
    const nested = programs.get(exec.token)
    programs.delete(exec.token)
    if (decision.kind !== 'accept' || 'value' in decision) return decision
    const content = decision.content ?? result.content
    if (exec.parent) {
      if (!programs.has(exec.parent)) programs.set(exec.parent, [])
      programs.get(exec.parent)?.push(callOf(exec))
      // Of a program's call, only the log gets the content.
      return { ...decision, content: await masked(exec, content) }
    }
    const session = exec.agent?.session
    const id = session && pendingResultId(session, exec.callId)
    const original = textOf(content)
    if (!id || original === undefined) return decision
    const value = result.isError ? null : result.value
    const text = await engine.result({
      ...conversationOf(session),
      ...callOf(exec),
      id,
      output: original,
      isError: result.isError,
      full: fullOutput(value),
      nested,
      details: { spill: spillPolicy(ctx), job: value?.job, rewritten: Boolean(decision.content) },
    })
    return text === original ? decision : { ...decision, content: textBlocks(text) }
  }

  // A plain listener runs inside dsh's spill policy and sees the text uncut. But grep and glob save their
  // full lists in listeners that stand down if the text has changed, so for them thresh goes outermost.
  for (const prepend of [false, true]) {
    ctx.on(
      'tools/post-execute',
      async (exec, result, next) => {
        const decision = await next()
        const isSearch = exec.name === 'grep' || exec.name === 'glob'
        if (isSearch !== prepend) return decision
        // dsh would turn an error here into a failed call.
        return shorten(exec, result, decision).catch(error => {
          notify(`thresh: cannot shorten results of ${exec.name} in this version of dsh: ${error}`)
          return decision
        })
      },
      { prepend },
    )
  }
}
