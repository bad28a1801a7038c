// The part of OpenCode's plugin API that thresh uses.
import type { Block } from '../shared/blocks.js'

export interface Agent {
  name: string
  permission: { permission: string; pattern: string; action: 'allow' | 'ask' | 'deny' }[]
}

export type Rules = Agent['permission']

export interface Provider {
  id: string
  models: Record<string, { api?: { id: string; npm: string }; limit?: { context: number }; cost?: object }>
}

export type Client = Surroundings['client']

export interface Surroundings {
  directory: string
  client: {
    app: { agents(): Promise<{ data?: Agent[] }> }
    config: { providers(): Promise<{ data?: { providers: Provider[] } }> }
    session: {
      get(options: { path: { id: string } }): Promise<{ data?: { parentID?: string; permission?: Rules } }>
      messages(options: { path: { id: string } }): Promise<{ data?: Message[] }>
    }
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
  type: string
  text?: string
  /** thresh's own, in a user's message: the session in which it was written. */
  metadata?: { thresh?: { session: string } }
  state?: { output?: string; error?: string; metadata?: Metadata & { output?: string }; time?: { compacted?: number } }
}

export interface Model {
  providerID: string
  modelID: string
}

export interface Message {
  info: {
    sessionID: string
    role: string
    time: { created: number; completed?: number }
    agent?: string
    model?: Model
    summary?: unknown
    tokens?: { input: number; output: number; reasoning: number; cache: { read: number; write: number } }
  }
  parts: Part[]
}

/** A session or a message, as an event has it. */
export type EventInfo = Partial<Message['info'] & Model> & { id: string; parentID?: string; finish?: string }

export interface Event {
  type: string
  properties: { sessionID?: string; status?: { type: string }; info?: EventInfo; part?: Part }
}

export interface Definition {
  description: string
  jsonSchema?: object
}

type Hook<Input, Output = undefined> = (input: Input, output: Output) => Promise<void>

export interface Hooks {
  tool?: Record<string, { description: string; args: object; execute(input: unknown, call: Call): Promise<Result> }>
  dispose?: () => Promise<void>
  event?: Hook<{ event: Event }>
  'chat.message'?: Hook<{ sessionID: string }, { parts: Part[] }>
  'tool.definition'?: Hook<{ toolID: string }, Definition>
  'tool.execute.before'?: Hook<Call, { args: unknown }>
  'tool.execute.after'?: Hook<Call, Result>
  'experimental.session.compacting'?: Hook<{ sessionID: string }, unknown>
  'experimental.chat.messages.transform'?: Hook<unknown, { messages: Message[] }>
  'experimental.chat.system.transform'?: Hook<{ sessionID?: string }, { system: string[] }>
}
