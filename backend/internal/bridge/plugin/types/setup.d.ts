// What a handover copies, and the part of DSH that keeps it.

import type { Agent, ModelChoice, Session } from './dsh.js'

export interface Setup {
  cwd?: string
  /** Where it works, if that is not `cwd`: a git worktree, for one. */
  directory?: string
  agentPreset?: string
  permissionPreset?: string
  sandbox?: string
  approval?: string
  isPlanning: boolean
  model?: ModelChoice
}

export interface SetupEvents {
  'agent-preset/selected': { agentPreset: string }
  'approval/policy': { policy: string }
  'model/selection': ModelChoice
  'permission/preset': { preset: string }
  'plan/mode': { active: boolean }
  'request/header': { header?: { config?: ModelChoice; adapterDefaults?: { reasoningEffort?: boolean } } }
  'sandbox/mode': { mode: string }
  'workspace-root/change': { cwd: string }
}

interface PlanMode {
  get(agent: Agent): { active: boolean; pending?: boolean }
  set(agent: Agent, active: boolean): unknown
}

declare module './dsh.js' {
  interface Header {
    agentPreset?: string
  }

  interface Session {
    append<Type extends 'sandbox/mode' | 'approval/policy' | 'plan/mode'>(type: Type, data: SetupEvents[Type]): unknown
  }

  interface Commands {
    selectModel: unknown
  }

  interface Services {
    agentDefaultModel: { currentSelection(): ModelChoice; saveSelection(choice: ModelChoice): Promise<void> }
    agentPresets: { serviceFor?(agent: Agent, name: 'planMode'): PlanMode | undefined }
    approval: { config?: { policy?: string } }
    permissionPresets: { names?: readonly string[]; set(session: Session, name: string): void }
    planMode: PlanMode
    sandboxPolicy: { defaultMode?: string }
    workingDirectory: { set(agent: Agent, path: string): Promise<string> }
  }
}
