// What a plugin says and refuses when the engine cannot. It imports nothing, so that any JavaScript host can use it.

/** A marker, a mask, or a line number on a line of its own, as they look inside JSON. */
const PLACEHOLDER = /\[thresh [0-9a-z]{8,}|\[masked [\w.-]+ [0-9a-f]{6,}\]|(?:"|\\n)\[L\d+\]\\n/

/** Why a call with these arguments must not run, if there is a reason. @param {unknown} input */
export function refusalOf(input) {
  if (!PLACEHOLDER.test(JSON.stringify(input ?? ''))) return undefined
  return (
    'Refused: this call holds a "[masked ...]", "[thresh ...]" or "[L120]" placeholder, ' +
    'which is no part of any file. Change only the lines that you mean to, and leave the placeholder out.'
  )
}

/** @param {string} binary @param {string} host @param {boolean} [isOverride] Whether THRESH_BIN chose the binary. */
export function outageNotice(binary, host, isOverride) {
  const fix = isOverride ? 'Correct THRESH_BIN, or unset it' : `Run \`thresh init ${host}\` to repair it`
  return `thresh: cannot run ${binary}, so secrets are not being masked and nothing is shortened. ${fix}.`
}

export const RECOVERY_NOTICE = 'thresh: running again.'
