import { Panel } from '../../shared/panel/Panel'
import { useTranslation } from '../../shared/wording/i18n'
import { early, FIELD_ID } from './shortcut'

/** Stands in for Search until its code has loaded, so that no key typed after Ctrl+K is lost. */
export function EarlyField() {
  const { t } = useTranslation()
  return (
    <Panel id="search">
      <div className="panel-bar">
        <input
          id={FIELD_ID}
          className="field"
          aria-label={t('search.field')}
          autoFocus
          onFocus={({ target }) => early.set({ text: target.value })}
          onChange={({ target }) => early.set({ text: target.value })}
          onKeyDown={({ key, currentTarget }) => early.set({ text: currentTarget.value, isEntered: key === 'Enter' })}
          onBlur={({ target }) => early.set({ text: target.value })}
        />
      </div>
    </Panel>
  )
}
