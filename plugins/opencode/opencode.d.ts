// The part of OpenCode's plugin API that thresh uses.
import type { Block } from '../shared/blocks.js'

export interface Agent {
  name: string
  permission: { permission: string; pattern: string; action: 'allow' | 'ask' | 'deny' }[]
}

export interface Provider {
  id: string
  models: Record<string, { api?: { id: string; npm: string }; limit?: { context: number }; cost?: object }>
}

export interface Surroundings {
  directory: string
  client: {
    app: { agents(): Promise<{ data?: Agent[] }> }
    config: { providers(): Promise<{ data?: { providers: Provider[] } }> }
    tui: { showToast(options: { body: { message: string; variant: 'warning' } }): Promise<unknown> }
  }
}

export interface Metadata {
  exit?: number | null
  outputPath?: string
  /** thresh's own: OpenCode keeps it with the result, and copies it into a fork. */
  thresh?: { session: string; id: string }
  /** thresh's own: the answer of one of its tools, before OpenCode cut it. */
  answer?: string
}

export interface Call {
  tool: string
  sessionID: string
  callID: string
  args?: unknown
}

/** An MCP tool's result has `content`, and any other has `output`. */
export interface Result {
  output?: string
  content?: (Block & { resource?: { text?: string } })[]
  metadata?: Metadata
}

export interface Part {
  id: string
  text?: string
  state?: { output?: string; error?: string; metadata?: Metadata & { output?: string }; time?: { compacted?: number } }
}

export interface Model {
  providerID: string
  modelID: string
}

export interface Message {
  info: {
    sessionID: string
    time: { created: number }
    agent?: string
    model?: Model
    summary?: unknown
    tokens?: { input: number; output: number; reasoning: number; cache: { read: number; write: number } }
  }
  parts: Part[]
}

type Hook<Input, Output = undefined> = (input: Input, output: Output) => Promise<void>

export interface Hooks {
  tool?: Record<string, { description: string; args: object; execute(input: unknown, call: Call): Promise<Result> }>
  dispose?: () => Promise<void>
  event?: Hook<{ event: { type: string; properties: { info?: { id: string; parentID?: string } } } }>
  'tool.definition'?: Hook<{ toolID: string }, { jsonSchema?: object }>
  'tool.execute.before'?: Hook<Call, { args: unknown }>
  'tool.execute.after'?: Hook<Call, Result>
  'experimental.session.compacting'?: Hook<{ sessionID: string }, unknown>
  'experimental.chat.messages.transform'?: Hook<unknown, { messages: Message[] }>
  'experimental.chat.system.transform'?: Hook<unknown, { system: string[] }>
}
