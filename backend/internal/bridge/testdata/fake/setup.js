const SANDBOX_MODES = ['read-only', 'workspace-write', 'danger-full-access']
const AUTO = { sandbox: 'danger-full-access', approval: 'never' }

/** The data of the last event of a type. */
export const last = (session, type) => session.snapshotEvents().findLast((event) => event.type === type)?.data

/** What DSH 0.2's projections refuse of the events that set a conversation up. */
export function checkSetupEvent(type, data) {
  const isSound = {
    'sandbox/mode': () => SANDBOX_MODES.includes(data.mode),
    'approval/policy': () => ['ask', 'never'].includes(data.policy),
    'plan/mode': () => typeof data.active === 'boolean',
    'model/selection': () => data.provider && data.model && Object.values(data).every((value) => value),
  }[type]
  if (isSound && !isSound()) throw new Error(`invalid ${type}`)
}

/** The services that keep a conversation's permissions, plan mode and directory. */
export function fakeSetupServices(dsh) {
  const table = {
    'read-only': { sandbox: 'read-only', approval: 'ask' },
    'workspace-write': { sandbox: 'workspace-write', approval: 'ask' },
    'danger-full-access': { sandbox: 'danger-full-access', approval: 'never' },
  }
  const planMode = {
    pending: new Map(),
    get: ({ id, session }) => ({
      active: last(session, 'plan/mode')?.active ?? false,
      ...(planMode.pending.has(id) && { pending: planMode.pending.get(id) }),
    }),
    set(agent, active) {
      if (planMode.get(agent).active !== active) agent.session.append('plan/mode', { active })
    },
  }
  return {
    // Plan mode is in a realm of the preset's, and so is no service of the host.
    agentPresets: {
      planMode,
      serviceFor: ({ session }, name) =>
        name === 'planMode' && session.header.agentPreset !== 'minimal' ? planMode : undefined,
    },
    approval: { config: { policy: 'ask' } },
    sandboxPolicy: { defaultMode: 'read-only' },
    permissionPresets: {
      /** The gate of the review that offers `auto`, while it is loaded. */
      admitAuto: undefined,
      get names() {
        return [...Object.keys(table), ...(this.admitAuto ? ['auto'] : [])]
      },
      set(session, name) {
        if (!this.names.includes(name)) throw new Error(`permission: unknown preset "${name}"`)
        if (name === 'auto') this.admitAuto()
        const { sandbox, approval } = table[name] ?? AUTO
        if (last(session, 'permission/preset')?.preset !== name) session.append('permission/preset', { preset: name })
        if (last(session, 'sandbox/mode')?.mode !== sandbox) session.append('sandbox/mode', { mode: sandbox })
        if (last(session, 'approval/policy')?.policy !== approval)
          session.append('approval/policy', { policy: approval })
      },
    },
    workingDirectory: {
      async set({ id, session }, cwd) {
        if (!dsh.resident.has(id)) throw new Error('the agent is gone')
        session.append('workspace-root/change', { cwd })
        return cwd
      },
    },
  }
}
