import { useQuery } from '@tanstack/react-query'
import * as api from '../shared/backend/api'
import { OverviewContext, overviewQuery } from '../shared/backend/queries'
import { switchHome, useStartup } from '../shared/backend/startup'
import { Button } from '../shared/controls/Button'
import { Reading, Unreadable } from '../shared/controls/Placeholder'
import { ToastStack } from '../shared/controls/ToastStack'
import { useTranslation } from '../shared/wording/i18n'
import { AfterPaint } from './AfterPaint'
import { Frame } from './Frame'
import { NoHome } from './NoHome'
import { TrayStopped } from './TrayStopped'
import './frame.css'

export function App() {
  const { home, problem } = useStartup()
  return (
    <>
      <AfterPaint>
        <TrayStopped />
      </AfterPaint>
      {problem ? <NoHome problem={problem} /> : <OpenHome key={home} />}
      <ToastStack />
    </>
  )
}

function OpenHome() {
  const { t } = useTranslation()
  const { data: overview, error } = useQuery(overviewQuery)
  if (overview) {
    return (
      <OverviewContext value={overview}>
        <Frame staleBecause={error} />
      </OverviewContext>
    )
  }
  return (
    <main className="whole-window">
      {error ? (
        <Unreadable cause={error}>
          <Button onClick={() => void switchHome(api.Homes.Pick)}>{t('frame.pickHome')}</Button>
        </Unreadable>
      ) : (
        <Reading />
      )}
    </main>
  )
}
