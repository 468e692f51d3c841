import { render } from 'preact'
import { useState } from 'preact/hooks'
import type { WatchedEdit } from '../src/service/dashboard-routes.ts'
import { Charts } from './charts.tsx'
import { Drills } from './drills.tsx'
import { Editor } from './editor.tsx'
import { useOverview, useTraffic } from './live.ts'
import { Cards } from './replicas.tsx'

function Dashboard() {
  const [edit, setEdit] = useState<WatchedEdit>()
  const [traffic, setTraffic] = useState(true)
  const watchedId = edit?.shop.id ?? 1
  const { overview, problem } = useOverview(watchedId)
  useTraffic(traffic && !problem)

  return (
    <main>
      <header class="heading">
        <div>
          <h1>
            <img src="/icon.svg" alt="" /> Tierline
          </h1>
          <p class="quiet">A shop service that reads from its memory (L1), then Redis (L2), then PostgreSQL.</p>
        </div>
        <label class="switch">
          <input type="checkbox" checked={traffic} onChange={() => setTraffic(!traffic)} /> Send traffic
        </label>
      </header>
      {problem && (
        <p class="problem" role="alert">
          The demo does not answer: {problem}
        </p>
      )}
      {overview && (
        <>
          <Charts overview={overview} />
          <Cards overview={overview} watchedId={watchedId} edit={edit} />
          <Editor onEdit={setEdit} />
          <Drills />
        </>
      )}
    </main>
  )
}

render(<Dashboard />, document.body)
