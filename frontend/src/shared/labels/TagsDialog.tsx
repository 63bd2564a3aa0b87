import { useMemo, useState, type KeyboardEvent } from 'react'
import type { Conversation } from '../backend/types'
import { nameOf } from '../conversations/rows'
import { useTranslation } from '../wording/i18n'
import { LabelForm } from './LabelForm'
import { closeLabels } from './open'
import { countTags, tagKey, tagsIn } from './tags'
import { useSaveLabels } from './useSaveLabels'

/** More of a home's tags than this are reached by typing. */
const MAX_SUGGESTED = 200

/** A list of the home's tags to tick. A tag that only some of the conversations have stays so until it is clicked. */
export function TagsDialog({ ids, all }: { ids: string[]; all: Conversation[] }) {
  const { t } = useTranslation()
  const { chosen, own, known } = useMemo(() => {
    const wanted = new Set(ids)
    const chosen = all.filter(({ id }) => wanted.has(id))
    const own = countTags(chosen)
    return { chosen, own, known: [...new Set([...own.keys(), ...countTags(all).keys()])] }
  }, [ids, all])
  const [typed, setTyped] = useState('')
  const [ticks, setTicks] = useState<ReadonlyMap<string, boolean>>(new Map())
  const { save, failure } = useSaveLabels(ids, closeLabels)

  const listed = [...[...ticks.keys()].filter((tag) => !known.includes(tag)), ...known]
  const shown = listed.filter((tag) => tagKey(tag).includes(tagKey(typed))).slice(0, own.size + MAX_SUGGESTED)
  const entered = tagsIn(typed, listed)
  const withEntered = new Map([...ticks, ...entered.map((tag) => [tag, true] as const)])
  function tick(next: ReadonlyMap<string, boolean>) {
    setTicks(next)
    setTyped('')
  }
  function finish() {
    const that = (ticked: boolean) => [...withEntered.keys()].filter((tag) => withEntered.get(tag) === ticked)
    if (withEntered.size === 0) closeLabels()
    else save({ add: that(true), remove: that(false).filter((tag) => own.has(tag)) })
  }
  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    const fields = [...event.currentTarget.querySelectorAll('input')]
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    if (step) fields[fields.indexOf(event.target as HTMLInputElement) + step]?.focus()
    else if (event.key !== 'Enter') return
    else if (event.target === fields[0] && entered.length > 0) tick(withEntered)
    else if (event.target === fields[0] || !typed) finish()
    else (event.target as HTMLElement).click()
    event.preventDefault()
  }

  return (
    <LabelForm
      title={t('labels.tags.title')}
      description={
        ids.length === 1 ? nameOf(chosen[0] ?? { id: ids[0]! }, t) : t('labels.tags.of', { count: ids.length })
      }
      hasDraft={ticks.size > 0}
      failure={failure}
      onSave={finish}
      onClose={closeLabels}
    >
      <div className="stack label-form" role="presentation" onKeyDown={onKeyDown}>
        <input
          className="field"
          aria-label={t('labels.tags.field')}
          placeholder={t('labels.tags.field')}
          spellCheck={false}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <div className="tag-choices" role="group" aria-label={t('labels.tags.known')}>
          {shown.map((tag) => {
            const count = own.get(tag) ?? 0
            const isOnSome = !ticks.has(tag) && count > 0 && count < ids.length
            return (
              <label key={tag} className="choice">
                <input
                  type="checkbox"
                  checked={ticks.get(tag) ?? count === ids.length}
                  ref={(input) => void (input && (input.indeterminate = isOnSome))}
                  onChange={({ target }) => tick(new Map(ticks).set(tag, target.checked))}
                />
                <bdi className="clipped">{tag}</bdi>
                {isOnSome && <span className="muted">{t('labels.tags.onSome', { have: count, all: ids.length })}</span>}
              </label>
            )
          })}
          {shown.length === 0 && <p className="muted">{t(typed ? 'labels.tags.isNew' : 'labels.tags.none')}</p>}
        </div>
      </div>
      <p className="muted">{t('labels.tags.keys')}</p>
    </LabelForm>
  )
}
