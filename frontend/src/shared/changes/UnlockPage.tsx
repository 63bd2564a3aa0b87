import { Button } from '../controls/Button'
import { ModalPage } from '../controls/Modal'
import { nameOf } from '../conversations/rows'
import { useConversationsById } from '../conversations/useConversationsById'
import { useTranslation } from '../wording/i18n'
import { closeDialog, mark, type UnlockJob } from './changes'

/** The agent can reach DSH's page, so that page only asks for a lock to be lifted. */
export function UnlockPage({ request }: { request: UnlockJob }) {
  const { t } = useTranslation()
  const conversations = useConversationsById()
  return (
    <ModalPage
      description={t('changes.unlockMeans')}
      onCancel={closeDialog}
      buttons={
        <Button kind="primary" onClick={() => void mark(request).then(closeDialog)}>
          {t('conversation.unlock')}
        </Button>
      }
    >
      {request.ids.map((id) => (
        <strong key={id} className="clipped">
          <bdi>{nameOf(conversations.get(id) ?? { id }, t)}</bdi>
        </strong>
      ))}
    </ModalPage>
  )
}
