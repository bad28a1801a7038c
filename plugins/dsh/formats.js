// Passes dsh's tool calls and results on to the engine, which decodes them.
/** @import {Execution, Stream, ToolValue} from './dsh.js' */
/** @import {Call, Piece} from './sidecar.js' */

/** @param {Execution} exec @returns {Call} */
export function callOf({ name, arguments: input }) {
  return { name, input }
}

/**
 * The whole of a command's output, if dsh has saved a stream of it to a file.
 * @param {ToolValue | null} value @returns {Piece[] | undefined}
 */
export function fullOutput(value) {
  const { stdout, stderr } = value ?? {}
  if (!stdout || !stderr || !(stdout.spillPath || stderr.spillPath)) return undefined
  if (!stderr.text) return [pieceOf(stdout)]
  const lacksLineEnd = stdout.text && !stdout.text.endsWith('\n')
  return [pieceOf(stdout), { text: `${lacksLineEnd ? '\n' : ''}[stderr]\n` }, pieceOf(stderr)]
}

/** @param {Stream} stream @returns {Piece} */
function pieceOf({ text, truncated, spillPath }) {
  if (!truncated) return { text }
  return spillPath ? { file: spillPath } : { text: `${text}\n[output truncated; full output: (unavailable)]\n` }
}
