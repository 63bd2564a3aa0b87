import { fakeSession } from './conversations.js'
import { refusal } from './errors.js'

/** The session controller of DSH 0.2, which notes each request that it accepts. It has no `models`. */
export function fakeController(dsh) {
  const note = (name, request) => void dsh.steps.push(`${name} ${JSON.stringify(request)}`)

  async function agentOf(id) {
    const header = dsh.logs.get(id)
    if (!header) throw refusal('session/not-found', `session "${id}" not found`)
    if (header.origin === 'subagent') throw refusal('session/agent-busy', `session "${id}" is a subagent's`)
    if (!dsh.resident.has(id)) await dsh.resume(id)
    return dsh.resident.get(id)
  }

  async function admitImages(images) {
    const { attachments, llm } = dsh.services
    const { inputModalities } = await llm.resolveModelInfo(dsh.model.provider, dsh.model.model)
    const { maxImagesPerMessage, maxMessageImageBytes, mediaTypes } = attachments.imageLimits
    const bytes = images.reduce((sum, { data }) => sum + Buffer.byteLength(data, 'base64'), 0)
    const isWithinLimits = images.length <= maxImagesPerMessage && bytes <= maxMessageImageBytes
    const areKnown = images.every(({ mediaType }) => mediaTypes.includes(mediaType))
    if (inputModalities?.includes('image') === false || !isWithinLimits || !areKnown) {
      throw refusal('session/attachment-invalid', 'the images are not accepted')
    }
  }

  return {
    /** Private. Before agents had a `model`, the controller kept each one's choice. */
    agents: {
      selectionFor: (agent) => (agent.model ? undefined : { current: dsh.model }),
      selectForNextRequest: (agent, choice) => agent.session.append('model/selection', choice),
    },
    resolveAgent: (id) =>
      agentOf(id).then(
        (agent) => ({ agent }),
        (error) => ({ error }),
      ),
    async list(_request, signal) {
      signal.throwIfAborted()
      return { items: [...dsh.logs.keys()].map((sessionId) => ({ sessionId })) }
    },
    async create(request) {
      const { workspaceId, cwd, agentPreset = dsh.defaultPreset } = request
      if (workspaceId !== undefined && cwd !== undefined) throw refusal('gateway/bad-request', 'one place, not two')
      if (workspaceId !== undefined && !dsh.registry.get(workspaceId)) throw refusal('workspace/not-found', workspaceId)
      if (!dsh.presets.has(agentPreset)) throw refusal('agent-preset/not-found', `no preset "${agentPreset}"`)
      if (!dsh.presets.get(agentPreset)) throw refusal('agent-preset/invalid', `preset "${agentPreset}" is broken`)
      note('create', request)
      dsh.store('created', { agentPreset })
      if (!dsh.resident.has('created')) await dsh.resume('created')
      const agent = dsh.resident.get('created')
      agent.session = fakeSession(dsh.logs.get('created'), () => {})
      dsh.services.permissionPresets.set(agent.session, 'workspace-write')
      return { sessionId: 'created', agentPreset }
    },
    async fork(request) {
      const { sessionId, atSeq } = request
      if (!Number.isSafeInteger(atSeq) || atSeq < 0) throw refusal('gateway/bad-request', 'not a seq')
      if (!dsh.logs.has(sessionId)) throw refusal('session/not-found', `session "${sessionId}" not found`)
      note('fork', request)
      dsh.store('forked', {})
      return { sessionId: 'forked' }
    },
    async rename(request) {
      const { session } = await agentOf(request.sessionId)
      const title = request.title.trim()
      if (!title) throw refusal('session/title-invalid', 'session title must contain visible characters')
      note('rename', request)
      session.append('session/title', { title, messageSeqs: [], source: { kind: 'user' } })
      return { title, seq: session.snapshotEvents().length - 1 }
    },
    async prompt(request, signal) {
      signal.throwIfAborted()
      const { sessionId, requestId, mode, content } = request
      if (!requestId || !['queue', 'steer'].includes(mode)) throw refusal('gateway/bad-request', 'not a prompt')
      await agentOf(sessionId)
      if (content.some(({ type, receiptId }) => type === 'file' && !receiptId?.startsWith(`${sessionId} `))) {
        throw refusal('session/attachment-invalid', 'the file was not uploaded for this session')
      }
      const images = content.filter(({ type }) => type === 'image')
      if (images.length > 0) await admitImages(images)
      note('prompt', request)
    },
  }
}

/** The services that a prompt passes through. */
export function fakePromptServices(dsh) {
  return {
    attachments: {
      imageLimits: { maxImagesPerMessage: 20, maxMessageImageBytes: 100 << 20, mediaTypes: ['image/png', 'image/gif'] },
      async validateImage({ data }) {
        if (data.byteLength < 16) throw new Error('not a whole image')
      },
    },
    fileUploads: {
      async upload(agent, { data, name }, signal) {
        signal.throwIfAborted()
        if (dsh.resident.get(agent.id) !== agent) throw refusal('session/not-found', 'the agent is gone')
        return { receiptId: `${agent.id} ${name} ${Buffer.byteLength(data, 'base64')}` }
      },
    },
    llm: {
      async resolveCallConfig({ provider, model, reasoningEffort = 'high' }) {
        if (provider !== 'mock') throw new Error(`no provider "${provider}"`)
        if (!['low', 'high'].includes(reasoningEffort)) throw new Error(`no reasoning effort "${reasoningEffort}"`)
        return { provider, model, reasoningEffort, maxTokens: 8192 }
      },
      async resolveModelInfo(provider, model) {
        if (provider !== 'mock') throw new Error(`no provider "${provider}"`)
        return { inputModalities: { blind: ['text'], seeing: ['text', 'image'] }[model] }
      },
    },
  }
}
