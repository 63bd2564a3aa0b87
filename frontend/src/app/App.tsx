import { useQuery } from '@tanstack/react-query'
import { Tooltip } from 'radix-ui'
import { useTranslation } from 'react-i18next'
import * as api from '../shared/backend/api'
import { OverviewContext, overviewQuery } from '../shared/backend/queries'
import { switchHome, useStartup } from '../shared/backend/startup'
import { Button } from '../shared/controls/Button'
import { Reading, Unreadable } from '../shared/controls/Placeholder'
import { ToastStack } from '../shared/controls/ToastStack'
import { Frame } from './Frame'
import { NoHome } from './NoHome'
import { TrayStopped } from './TrayStopped'
import './frame.css'

export function App() {
  const { home, problem } = useStartup()
  return (
    <Tooltip.Provider delayDuration={250} disableHoverableContent>
      <TrayStopped />
      {problem ? <NoHome problem={problem} /> : <OpenHome key={home} />}
      <ToastStack />
    </Tooltip.Provider>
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
