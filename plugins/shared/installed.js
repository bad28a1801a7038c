// `thresh init` writes this file anew.

/** The path of the binary that installed the plugin. */
export const binary = 'thresh'

/** A pattern for the names of the tools whose calls the engine wants to see, for a host that asks. */
export const tools = '.'
