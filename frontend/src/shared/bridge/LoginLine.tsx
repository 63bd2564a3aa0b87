import { useMutation, useQuery } from '@tanstack/react-query'
import * as api from '../backend/api'
import { Checkbox } from '../controls/Checkbox'
import { asNewTry } from '../controls/toasts'
import { CardLine } from '../panel/CardLine'
import { explain, useTranslation } from '../wording/i18n'

export function LoginLine() {
  const { t } = useTranslation()
  // The system's own settings can change it too, so it is read each time it is shown.
  const login = useQuery({ queryKey: ['login'], queryFn: () => api.Settings.StartsAtLogin(), staleTime: 0 })
  const save = useMutation({
    mutationFn: (on: boolean) => api.Settings.SetStartsAtLogin(on).finally(login.refetch),
    ...asNewTry('login'),
  })
  const checked = save.isPending ? save.variables : (login.data ?? false)
  return (
    <CardLine
      label={<Checkbox label={t('bridge.login')} checked={checked} onChange={save.mutate} />}
      remark={login.error ? explain(login.error) : t('bridge.loginMeans')}
    />
  )
}
